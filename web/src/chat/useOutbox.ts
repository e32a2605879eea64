import { reactive, toRaw } from 'vue'
import { explain, Unreachable } from '@/api/failure'
import type { Message } from '@/api/types'
import type { Feed } from '@/live/feed'
import type { View } from './views'

export interface Draft {
  content: string
  files: File[]
  replyToId?: number
}

export interface Unsent extends Draft {
  /** Its Idempotency-Key: however often it is retried, the hub stores it once. */
  key: string
  view: View
  /** Why the last try failed. Without one, it is on its way. */
  error?: string
}

/** Where unsent messages outlast the page. */
export interface Shelf {
  all(): Promise<Unsent[]>
  put(unsent: Unsent): Promise<void>
  remove(key: string): Promise<void>
}

/** The person's messages until the hub has them. They leave one at a time, to keep their order. */
export function useOutbox(send: (unsent: Unsent) => Promise<Message>, feed: Feed, shelf: Shelf) {
  const unsent = reactive<Unsent[]>([])
  const awaitingHub = new WeakSet<Unsent>()
  let queue = Promise.resolve()

  // These wait for the person, who may no longer want them said.
  void shelf.all().then((kept) => unsent.unshift(...kept.map((entry) => ({ ...entry, error: 'The page was closed.' }))))
  feed.connected.on(() => unsent.filter((entry) => awaitingHub.has(entry)).forEach(retry))

  function add(view: View, draft: Draft): Promise<void> {
    // The time keeps the shelf in order. `crypto.randomUUID` is missing on plain HTTP.
    const key = [Date.now(), ...crypto.getRandomValues(new Uint32Array(3))].join('-')
    const entry = reactive({ ...draft, view: { ...view }, key })
    unsent.push(entry)
    void shelf.put(toRaw(entry))
    return retry(entry)
  }

  function retry(entry: Unsent): Promise<void> {
    entry.error = undefined
    awaitingHub.delete(entry)
    return (queue = queue.then(() => deliver(entry)))
  }

  async function deliver(entry: Unsent): Promise<void> {
    try {
      void feed.message.trigger(await send(entry))
      discard(entry)
    } catch (thrown) {
      entry.error = explain(thrown)
      if (thrown instanceof Unreachable) awaitingHub.add(entry)
    }
  }

  function discard(entry: Unsent): void {
    const index = unsent.indexOf(entry)
    if (index >= 0) unsent.splice(index, 1)
    void shelf.remove(entry.key)
  }

  return { unsent, add, retry, discard }
}
