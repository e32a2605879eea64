import { shallowReactive } from 'vue'
import { explain } from '@/api/failure'
import type { Message } from '@/api/types'
import type { Feed } from '@/live/feed'

export type ReadHistory = (query: {
  thread_id: number
  limit: number
  before_id?: number
  since?: number
}) => Promise<{ messages: Message[]; has_more: boolean }>

/** A run of a thread's messages with no gap, by rising id, up to the newest. */
interface Span {
  messages: Message[]
  hasOlder: boolean
}

type Change = (span: Span) => Span
type Read = (span: Span) => Promise<Span>

export interface Timeline extends Span {
  isLoaded: boolean
  /** Why the last read failed. `retry` repeats it. */
  error?: string
  retry(): Promise<void>
  loadOlder(): Promise<void>
  /** Forgets all but the newest messages, so that a page left open does not grow for ever. */
  trim(): void
}

const PAGE = 50
const LARGEST_PAGE = 500
const KEPT = 200

/** One thread's messages: its history, merged with what happens live. */
export function useTimeline(threadId: number, history: ReadHistory, feed: Feed): Timeline {
  let lastRead: Read = readNewest
  let reads = Promise.resolve()
  /** What has happened live since the present read began, which its answer may not know of. */
  let missed: Change[] | undefined

  const timeline = shallowReactive<Timeline>({
    messages: [],
    hasOlder: false,
    isLoaded: false,
    retry: () => read(lastRead),
    loadOlder: () => read(readOlder),
    trim() {
      if (timeline.messages.length > KEPT)
        apply(({ messages }) => ({ messages: messages.slice(-KEPT), hasOlder: true }))
    },
  })

  async function readNewest(): Promise<Span> {
    const { messages, has_more } = await history({ thread_id: threadId, limit: PAGE })
    return { messages, hasOlder: has_more }
  }

  async function readOlder({ messages }: Span): Promise<Span> {
    const page = await history({ thread_id: threadId, limit: PAGE, before_id: messages[0]?.id })
    return { messages: [...page.messages, ...messages], hasOlder: page.has_more }
  }

  /** Reads the whole span again, since what it holds may have been edited or deleted meanwhile. */
  async function catchUp({ messages: [oldest], hasOlder }: Span): Promise<Span> {
    if (!oldest || !timeline.isLoaded) return readNewest()
    const page = await history({ thread_id: threadId, limit: LARGEST_PAGE, since: hasOlder ? oldest.id - 1 : 0 })
    return page.has_more ? readNewest() : { messages: page.messages, hasOlder }
  }

  function read(next: Read): Promise<void> {
    return (reads = reads.then(async () => {
      // Until a failed catch-up is made good, the span may have a gap.
      if (timeline.error && lastRead === catchUp) next = catchUp
      lastRead = next
      missed = []
      try {
        const answered = await next({ messages: timeline.messages, hasOlder: timeline.hasOlder })
        const span = missed.reduce((span, change) => change(span), answered)
        Object.assign(timeline, span, { isLoaded: true, error: undefined })
      } catch (thrown) {
        timeline.error = explain(thrown)
      }
      missed = undefined
    }))
  }

  function apply(change: Change): void {
    missed?.push(change)
    Object.assign(timeline, change({ messages: timeline.messages, hasOlder: timeline.hasOlder }))
  }

  feed.message.on((message) => message.thread_id === threadId && apply((span) => withMessage(span, message)))
  feed.deleted.on((id) => apply((span) => without(span, id)))
  feed.connected.on(() => read(catchUp))

  void read(readNewest)
  return timeline
}

function withMessage(span: Span, message: Message): Span {
  const isBeforeSpan = span.hasOlder && message.id < (span.messages[0]?.id ?? 0)
  if (isBeforeSpan) return span
  const messages = [...without(span, message.id).messages, message].sort((one, other) => one.id - other.id)
  return { ...span, messages }
}

function without(span: Span, id: number): Span {
  return { ...span, messages: span.messages.filter((message) => message.id !== id) }
}
