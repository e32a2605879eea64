import { useThrottleFn } from '@vueuse/core'
import { computed, reactive } from 'vue'
import { answer, api } from '@/api/client'
import type { ThreadSummary } from '@/api/types'
import { useResource } from '@/api/useResource'
import type { Feed } from '@/live/feed'

const PAGE = 50
const LARGEST_PAGE = 500

const readPage = (limit: number, offset: number) =>
  answer(api.GET('/chat/threads', { params: { query: { limit, offset } } }))

/** The main chat is listed by its last activity like any thread, so it may be far down. */
export async function findMainId(offset = 0): Promise<number> {
  const { threads, next_offset } = await readPage(LARGEST_PAGE, offset)
  const main = threads.find(({ kind }) => kind === 'main')
  if (main) return main.id
  if (next_offset === null) throw new Error('The hub lists no main chat.')
  return findMainId(next_offset)
}

async function readThreads(wanted: number): Promise<{ threads: ThreadSummary[]; hasMore: boolean }> {
  // By id, because a thread can move to another page between two reads.
  const found = new Map<number, ThreadSummary>()
  let offset: number | null = 0
  while (offset !== null && offset < wanted) {
    const page = await readPage(Math.min(wanted - offset, LARGEST_PAGE), offset)
    for (const thread of page.threads) found.set(thread.id, thread)
    offset = page.next_offset
  }
  return { threads: [...found.values()], hasMore: offset !== null }
}

/** The most recently active threads, with their unread counts. */
export function useThreads(feed: Feed) {
  let wanted = PAGE
  const list = useResource(() => readThreads(wanted))
  const all = computed(() => list.data?.threads ?? [])

  const refresh = useThrottleFn(list.refresh, 300, true)
  for (const change of [feed.connected, feed.message, feed.deleted]) change.on(() => refresh())
  // If the socket closed because the login has ended, this read is refused too, which signs the person out.
  feed.disconnected.on(list.refresh)

  function showMore(): void {
    wanted += PAGE
    list.refresh()
  }

  return reactive({
    list,
    main: computed(() => all.value.find(({ kind }) => kind === 'main')),
    sessions: computed(() => all.value.filter(({ kind }) => kind === 'session')),
    unread: computed(() => all.value.reduce((sum, { unread }) => sum + unread, 0)),
    showMore,
  })
}
