import { CircleAlert } from '@lucide/vue'
import type { Component } from 'vue'
import { answer, api } from '@/api/client'
import type { Message } from '@/api/types'
import type { Resource } from '@/api/useResource'
import type { Feed } from '@/live/feed'
import { useLiveResource } from '@/live/useLiveResource'

/** Something that waits for a person. */
export type Need = { key: string; at: string } & ({ question: Message } | Trouble)

interface Trouble {
  icon: Component
  title: string
  detail: string
  /** Where to see more of it. */
  to?: string
  /** The ways to settle it. */
  actions: { label: string; work(): Promise<unknown> }[]
}

async function openQuestions(): Promise<Need[]> {
  const { questions } = await answer(api.GET('/chat/questions', { params: { query: { limit: 100 } } }))
  return questions.map((question) => ({ key: `question ${question.id}`, at: question.created_at, question }))
}

async function failedEvents(): Promise<Need[]> {
  const { events } = await answer(api.GET('/events', { params: { query: { status: 'failed' } } }))
  return events.map(({ id, source, reason, received_at }) => ({
    key: `event ${id}`,
    icon: CircleAlert,
    title: `An event from ${source} could not be routed`,
    detail: reason ?? '',
    at: received_at,
    to: `/events?open=${id}`,
    actions: [{ label: 'Retry', work: () => api.POST('/events/{id}/retry', { params: { path: { id } } }) }],
  }))
}

async function failedRuns(): Promise<Need[]> {
  const { sessions } = await answer(api.GET('/sessions', { params: { query: { status: 'failed' } } }))
  return sessions.map(({ id, name, profile, last_run, last_active_at }) => ({
    key: `run ${id}`,
    icon: CircleAlert,
    title: `${profile} could not answer “${name}”`,
    detail: last_run?.error ?? '',
    at: last_active_at,
    to: `/threads/${id}`,
    actions: [{ label: 'Retry', work: () => api.POST('/sessions/{id}/retry', { params: { path: { id } } }) }],
  }))
}

const KINDS = [openQuestions, failedEvents, failedRuns]

/** All that waits for a person, newest first. */
export function useNeeds(feed: Feed): Resource<Need[]> {
  const read = async () =>
    (await Promise.all(KINDS.map((kind) => kind()))).flat().sort((a, b) => b.at.localeCompare(a.at))
  const needs = useLiveResource(read, { on: [feed.connected, feed.session, feed.question], everyMs: 5000 })
  feed.message.on(({ metadata }) => metadata.question && needs.refresh())
  return needs
}
