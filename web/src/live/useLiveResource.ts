import { type EventHook, useDocumentVisibility, useIntervalFn, useThrottleFn } from '@vueuse/core'
import { watch } from 'vue'
import { type Resource, useResource } from '@/api/useResource'

interface Triggers {
  /** The events of the feed after which it may be stale. */
  on: Pick<EventHook, 'on'>[]
  /** For what changes with no frame on the bus: how often to look, while the page is visible. */
  everyMs?: number
  /** False for what is made before the socket opens, and would only be read again then. */
  immediate?: boolean
}

/** Something read from the hub, and kept fresh. */
export function useLiveResource<T>(read: () => Promise<T>, { on, everyMs, immediate }: Triggers): Resource<T> {
  const resource = useResource(read, { immediate })
  const refresh = useThrottleFn(resource.refresh, 400, true)
  for (const change of on) change.on(() => refresh())

  if (everyMs) {
    const visibility = useDocumentVisibility()
    const look = (): unknown => visibility.value === 'visible' && refresh()
    useIntervalFn(look, everyMs)
    watch(visibility, look)
  }
  return resource
}
