import { shallowReactive } from 'vue'
import { explain } from './failure'

export interface Resource<T> {
  /** The last answer. It stays while a refresh is under way, and when one fails. */
  data?: T
  error?: string
  refresh(): void
}

/** Something read from the hub, by default at once. Refreshes asked for during a read become one more read after it. */
export function useResource<T>(read: () => Promise<T>, { immediate = true } = {}): Resource<T> {
  const resource = shallowReactive<Resource<T>>({ refresh })
  let isReading = false
  let isStale = false

  function refresh(): void {
    isStale = true
    if (!isReading) void readUntilFresh()
  }

  async function readUntilFresh(): Promise<void> {
    isReading = true
    while (isStale) {
      isStale = false
      try {
        resource.data = await read()
        resource.error = undefined
      } catch (thrown) {
        resource.error = explain(thrown)
      }
    }
    isReading = false
  }

  if (immediate) refresh()
  return resource
}
