import { useDocumentVisibility, useIntervalFn, useThrottleFn } from '@vueuse/core'
import { answer, api } from '@/api/client'
import { useResource } from '@/api/useResource'
import type { Feed } from '@/live/feed'

/** The workspace's minds, each with its status. */
export function useMinds(feed: Feed) {
  const minds = useResource(async () => (await answer(api.GET('/chat/status'))).minds)

  const refresh = useThrottleFn(minds.refresh, 1000, true)
  for (const change of [feed.connected, feed.presence, feed.message]) change.on(() => refresh())

  // A mind that polls over HTTP comes and goes with no frame on the bus.
  const visibility = useDocumentVisibility()
  useIntervalFn(() => visibility.value === 'visible' && minds.refresh(), 4000)

  return minds
}
