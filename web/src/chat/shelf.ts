import { createStore, del, set, values } from 'idb-keyval'
import type { Shelf } from './useOutbox'

/** One person's unsent messages, in IndexedDB, which can hold their files too. */
export function openShelf(owner: string): Shelf {
  const store = createStore(`synapse.outbox.${owner}`, 'unsent')
  return {
    all: () => values(store),
    put: (unsent) => set(unsent.key, unsent, store),
    remove: (key) => del(key, store),
  }
}
