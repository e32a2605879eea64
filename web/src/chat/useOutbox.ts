import { reactive } from 'vue'
import { explain } from '@/api/failure'
import type { Message } from '@/api/types'
import type { Feed } from '@/live/feed'

export interface Unsent {
  /** Its Idempotency-Key: however often it is retried, the hub stores it once. */
  key: string
  threadId: number
  content: string
  files: File[]
  /** Why the last try failed. Without one, it is on its way. */
  error?: string
}

/** The person's messages until the hub has them. They leave one at a time, to keep their order. */
export function useOutbox(send: (unsent: Unsent) => Promise<Message>, feed: Feed) {
  const unsent = reactive<Unsent[]>([])
  let queue = Promise.resolve()

  function add(draft: Omit<Unsent, 'key' | 'error'>): Promise<void> {
    // `crypto.randomUUID` is missing on plain HTTP.
    const entry = reactive({ ...draft, key: crypto.getRandomValues(new Uint32Array(4)).join('-') })
    unsent.push(entry)
    return retry(entry)
  }

  function retry(entry: Unsent): Promise<void> {
    entry.error = undefined
    return (queue = queue.then(() => deliver(entry)))
  }

  async function deliver(entry: Unsent): Promise<void> {
    try {
      void feed.message.trigger(await send(entry))
      discard(entry)
    } catch (thrown) {
      entry.error = explain(thrown)
    }
  }

  function discard(entry: Unsent): void {
    const index = unsent.indexOf(entry)
    if (index >= 0) unsent.splice(index, 1)
  }

  return { unsent, add, retry, discard }
}
