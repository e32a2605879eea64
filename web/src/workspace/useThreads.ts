import { computed, reactive } from 'vue'
import { answer, api } from '@/api/client'
import type { ThreadSummary } from '@/api/types'
import { readBacklog } from '@/chat/requests'
import { type Names, standsFor } from '@/chat/views'
import type { Feed } from '@/live/feed'
import { useLiveResource } from '@/live/useLiveResource'

/** The most recently active threads of a kind. */
export async function readThreads(kind: ThreadSummary['kind'], limit?: number): Promise<ThreadSummary[]> {
  return (await answer(api.GET('/chat/threads', { params: { query: { kind, limit } } }))).threads
}

/** The threads that the sidebar lists, and what is unread where. */
export function useThreads(feed: Feed, names: Names) {
  const list = useLiveResource(
    async () => {
      const [[main], channels, sessions, backlog] = await Promise.all([
        readThreads('main'),
        readThreads('channel', 500),
        readThreads('session'),
        readBacklog(),
      ])
      return { main, channels: channels.sort((a, b) => a.name.localeCompare(b.name)), sessions, backlog }
    },
    // If the socket closed because the login has ended, this read is refused too, which signs the person out.
    // Reading on another device sends no frame.
    { on: [feed.connected, feed.disconnected, feed.message, feed.deleted], everyMs: 20_000, immediate: false },
  )
  const main = computed(() => list.data?.main)
  const channels = computed(() => list.data?.channels ?? [])
  const sessions = computed(() => list.data?.sessions ?? [])

  return reactive({
    list,
    refresh: list.refresh,
    main,
    channels,
    sessions,
    unread: computed(() =>
      [main.value, ...channels.value, ...sessions.value].reduce((sum, each) => sum + (each?.unread ?? 0), 0),
    ),
    unreadFrom: (agent: string) =>
      list.data?.backlog.messages.filter(({ sender }) => standsFor(agent, sender, names)).length ?? 0,
  })
}
