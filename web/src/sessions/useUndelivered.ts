import { whenever } from '@vueuse/core'
import { answer, api } from '@/api/client'
import { readUntil } from '@/api/pages'
import type { Schemas } from '@/api/types'
import type { Resource } from '@/api/useResource'
import type { Feed } from '@/live/feed'
import { useLiveResource } from '@/live/useLiveResource'

type Item = Schemas['OutboxItem']

/** The answers of a session that did not reach their service. */
export function useUndelivered(session: Resource<Schemas['Session']>, feed: Feed): Resource<Item[]> {
  async function read(): Promise<Item[]> {
    if (!session.data?.replies_outward) return []
    const { id, created_at: begun } = session.data
    // The outbox lists the failures of all sessions together, newest first.
    const { items } = await readUntil<Item>(
      (paging) => answer(api.GET('/outbox', { params: { query: { status: 'failed', ...paging } } })),
      (items) => items.some(({ created_at }) => created_at < begun),
    )
    return items.filter(({ thread_id }) => thread_id === id)
  }

  const undelivered = useLiveResource(read, { on: [feed.connected], everyMs: 5000 })
  whenever(() => session.data?.replies_outward, undelivered.refresh)
  return undelivered
}
