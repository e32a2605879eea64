import { CircleAlert, UserRoundPlus } from '@lucide/vue'
import { useLocalStorage } from '@vueuse/core'
import type { Component } from 'vue'
import { answer, api } from '@/api/client'
import type { Message } from '@/api/types'
import type { Resource } from '@/api/useResource'
import type { Feed } from '@/live/feed'
import { useLiveResource } from '@/live/useLiveResource'
import { introduce, readStrangers } from './strangers'

/** Something that waits for a person. */
export type Need = { key: string; at: string } & ({ question: Message } | Trouble)

interface Trouble {
  icon: Component
  title: string
  detail: string
  /** Where to see more of it. */
  to?: string
  /** The answer of a session that it failed to carry. */
  replyId?: number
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

async function heldSenders(): Promise<Need[]> {
  return (await readStrangers()).map((event) => {
    const [{ id, source, type, received_at }, { who, words }] = [event, introduce(event)]
    return {
      key: `held ${id}`,
      icon: UserRoundPlus,
      title: `${who} wrote to ${source}`,
      detail: words ? `“${words}”` : type,
      at: received_at,
      to: `/events?open=${id}`,
      actions: [{ label: 'Allow', work: () => api.POST('/events/{id}/approve', { params: { path: { id } } }) }],
    }
  })
}

async function failedDeliveries(): Promise<Need[]> {
  const { items } = await answer(api.GET('/outbox', { params: { query: { status: 'failed' } } }))
  return items.map(({ id, to, error, message_id, created_at, ended_at }) => ({
    key: `delivery ${id}`,
    icon: CircleAlert,
    title: `Could not deliver to ${to}`,
    detail: error ?? '',
    at: ended_at ?? created_at,
    to: message_id ? `/messages/${message_id}` : '/outbox',
    replyId: message_id ?? undefined,
    actions: [{ label: 'Retry', work: () => api.POST('/outbox/{id}/retry', { params: { path: { id } } }) }],
  }))
}

const KINDS = [openQuestions, heldSenders, failedEvents, failedRuns, failedDeliveries]

const MOST_DISMISSED = 1000
/** The hub keeps a failure until it is mended, so each browser notes which ones its person has given up on. */
const dismissed = useLocalStorage<string[]>('synapse.dismissed', [])
const stamp = ({ key, at }: Need): string => `${key} ${at}`

/** Takes a need off the list, until it fails or its sender writes again. */
export async function dismiss(need: Need): Promise<void> {
  dismissed.value = [...dismissed.value, stamp(need)].slice(-MOST_DISMISSED)
}

/** All that waits for a person, newest first. */
export function useNeeds(feed: Feed): Resource<Need[]> {
  const read = async () =>
    (await Promise.all(KINDS.map((kind) => kind())))
      .flat()
      .filter((need) => !dismissed.value.includes(stamp(need)))
      .sort((a, b) => b.at.localeCompare(a.at))
  const needs = useLiveResource(read, { on: [feed.connected, feed.session, feed.question], everyMs: 5000 })
  feed.message.on(({ metadata }) => metadata.question && needs.refresh())
  return needs
}
