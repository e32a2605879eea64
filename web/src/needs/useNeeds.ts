import { CircleAlert, UserRoundPlus } from '@lucide/vue'
import type { Component } from 'vue'
import { answer, api } from '@/api/client'
import type { Page, Paging } from '@/api/pages'
import type { Message } from '@/api/types'
import type { Resource } from '@/api/useResource'
import type { Feed } from '@/live/feed'
import { useLiveResource } from '@/live/useLiveResource'
import { lastDismissed, type Listed, shortlist } from './shortlist'
import { introduce, readHeldVersion } from './strangers'

/** Something that waits for a person. */
export type Need = Listed & ({ question: Message } | Trouble)

interface Trouble {
  icon: Component
  title: string
  detail: string
  /** Where to see more of it. */
  to?: string
  /** The ways to settle it. */
  actions: { label: string; work(): Promise<unknown> }[]
}

/** Points to the needs of a kind that the list has no room for. */
interface Rest {
  text: string
  to?: string
}

interface Needs {
  /** Newest first. */
  items: Need[]
  rests: Rest[]
}

async function openQuestions(paging: Paging): Promise<Page<Need>> {
  const { questions, has_more } = await answer(api.GET('/chat/questions', { params: { query: paging } }))
  const items = questions.map((question) => ({ key: `question ${question.id}`, at: question.created_at, question }))
  return { items, has_more }
}

async function failedEvents(paging: Paging): Promise<Page<Need>> {
  const { events, has_more } = await answer(api.GET('/events', { params: { query: { status: 'failed', ...paging } } }))
  const items = events.map(({ id, source, reason, received_at }) => ({
    key: `event ${id}`,
    icon: CircleAlert,
    title: `An event from ${source} could not be routed`,
    detail: reason ?? '',
    at: received_at,
    to: `/events?open=${id}`,
    actions: [{ label: 'Retry', work: () => api.POST('/events/{id}/retry', { params: { path: { id } } }) }],
  }))
  return { items, has_more }
}

async function failedRuns(paging: Paging): Promise<Page<Need>> {
  const { sessions, has_more } = await answer(
    api.GET('/sessions', { params: { query: { status: 'failed', ...paging } } }),
  )
  const items = sessions.map(({ id, name, profile, last_run, last_active_at }) => ({
    key: `run ${id}`,
    icon: CircleAlert,
    title: `${profile} could not answer “${name}”`,
    detail: last_run?.error ?? '',
    at: last_active_at,
    to: `/threads/${id}`,
    actions: [{ label: 'Retry', work: () => api.POST('/sessions/{id}/retry', { params: { path: { id } } }) }],
  }))
  return { items, has_more }
}

async function heldEvents(paging: Paging): Promise<Page<Need>> {
  const { events, has_more } = await answer(api.GET('/events', { params: { query: { status: 'held', ...paging } } }))
  const items = events.map((event) => {
    const [{ id, source, sender, type, received_at }, { who, words }] = [event, introduce(event)]
    return {
      key: `held ${id}`,
      group: `${source} ${sender}`,
      icon: UserRoundPlus,
      title: `${who} wrote to ${source}`,
      detail: words ? `“${words}”` : type,
      at: received_at,
      to: `/events?open=${id}`,
      actions: [{ label: 'Allow', work: () => api.POST('/events/{id}/approve', { params: { path: { id } } }) }],
    }
  })
  return { items, has_more }
}

async function failedDeliveries(paging: Paging): Promise<Page<Need>> {
  const { items: failed, has_more } = await answer(
    api.GET('/outbox', { params: { query: { status: 'failed', ...paging } } }),
  )
  const items = failed.map(({ id, to, error, message_id, created_at, ended_at }) => ({
    key: `delivery ${id}`,
    icon: CircleAlert,
    title: `Could not deliver to ${to}`,
    detail: error ?? '',
    at: ended_at ?? created_at,
    to: message_id ? `/messages/${message_id}` : '/outbox',
    actions: [{ label: 'Retry', work: () => api.POST('/outbox/{id}/retry', { params: { path: { id } } }) }],
  }))
  return { items, has_more }
}

let strangers: { version: string; page: Page<Need> } | undefined

/** Payloads are large, so held events are read again only when one comes, goes or is dismissed. */
async function heldSenders(): Promise<Page<Need>> {
  const held = await readHeldVersion()
  if (!held) return { items: [], has_more: false }
  const version = `${held} ${lastDismissed()}`
  if (version !== strangers?.version) strangers = { version, page: await shortlist(heldEvents) }
  return strangers.page
}

const KINDS: (Rest & { read(): Promise<Page<Need>> })[] = [
  { read: () => shortlist(openQuestions), text: 'More questions show as you answer these' },
  { read: heldSenders, text: 'See older messages from strangers', to: '/events?status=held' },
  { read: () => shortlist(failedEvents), text: 'See older failed events', to: '/events?status=failed' },
  { read: () => shortlist(failedRuns), text: 'See older failed runs', to: '/sessions' },
  { read: () => shortlist(failedDeliveries), text: 'See older failed deliveries', to: '/outbox?status=failed' },
]

async function readNeeds(): Promise<Needs> {
  const pages = await Promise.all(KINDS.map(({ read }) => read()))
  return {
    items: pages.flatMap(({ items }) => items).sort((a, b) => b.at.localeCompare(a.at)),
    rests: KINDS.filter((_, index) => pages[index]?.has_more),
  }
}

/** All that waits for a person. */
export function useNeeds(feed: Feed): Resource<Needs> {
  const needs = useLiveResource(readNeeds, {
    on: [feed.connected, feed.session, feed.question],
    everyMs: 5000,
    immediate: false,
  })
  feed.message.on(({ metadata }) => metadata.question && needs.refresh())
  return needs
}
