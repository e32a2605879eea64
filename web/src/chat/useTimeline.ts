import { shallowReactive } from 'vue'
import { explain } from '@/api/failure'
import type { Message } from '@/api/types'
import type { Feed } from '@/live/feed'
import { type Span, trimmed, withDeletion, withMessage } from './span'

export interface Source {
  history(query: {
    limit: number
    before_id?: number
    since?: number
  }): Promise<{ messages: Message[]; has_more: boolean }>
  /** Whether `history` would return this message. */
  includes(message: Message): boolean
  /** Whether the person is looking at the newest message, so that older ones may be forgotten. */
  isFollowed(): boolean
}

type Change = (span: Span) => Span
type Read = (span: Span) => Promise<Span>

export interface Timeline extends Span {
  isLoaded: boolean
  /** Why the last read failed. `retry` repeats it. */
  error?: string
  retry(): Promise<void>
  loadOlder(): Promise<void>
  loadNewer(): Promise<void>
  loadNewest(): Promise<void>
}

const PAGE = 50
const LARGEST_PAGE = 500

/** A window on one view's messages: its history, merged with what happens live. It opens at the id `at`, or at the end. */
export function useTimeline({ history, includes, isFollowed }: Source, feed: Feed, at?: number): Timeline {
  let lastRead: Read = readOpening
  let reads = Promise.resolve()
  /** What has happened live since the present read began, which its answer may not know of. */
  let missed: Change[] | undefined

  const timeline = shallowReactive<Timeline>({
    messages: [],
    hasOlder: false,
    hasNewer: false,
    isLoaded: false,
    retry: () => read(lastRead),
    loadOlder: () => read(readOlder),
    loadNewer: () => read(readNewer),
    loadNewest: () => read(readNewest),
  })
  const held = (): Span => ({ messages: timeline.messages, hasOlder: timeline.hasOlder, hasNewer: timeline.hasNewer })

  async function readOpening(): Promise<Span> {
    if (at === undefined) return readNewest()
    const upTo = await history({ limit: PAGE, before_id: at + 1 })
    const after = await history({ limit: PAGE, since: at })
    return { messages: [...upTo.messages, ...after.messages], hasOlder: upTo.has_more, hasNewer: after.has_more }
  }

  async function readNewest(): Promise<Span> {
    const { messages, has_more } = await history({ limit: PAGE })
    return { messages, hasOlder: has_more, hasNewer: false }
  }

  async function readOlder(span: Span): Promise<Span> {
    const page = await history({ limit: PAGE, before_id: span.messages[0]?.id })
    return trimmed({ ...span, messages: [...page.messages, ...span.messages], hasOlder: page.has_more }, 'oldest')
  }

  async function readNewer(span: Span): Promise<Span> {
    const page = await history({ limit: PAGE, since: span.messages.at(-1)?.id ?? 0 })
    return trimmed({ ...span, messages: [...span.messages, ...page.messages], hasNewer: page.has_more }, 'newest')
  }

  /** Reads the whole span again, since what it holds may have been edited or deleted meanwhile. */
  async function catchUp({ messages: [oldest], hasOlder }: Span): Promise<Span> {
    if (!oldest || !timeline.isLoaded) return readOpening()
    const page = await history({ limit: LARGEST_PAGE, since: hasOlder ? oldest.id - 1 : 0 })
    if (page.has_more && isFollowed()) return readNewest()
    return bounded({ messages: page.messages, hasOlder, hasNewer: page.has_more })
  }

  const bounded: Change = (span) => trimmed(span, isFollowed() ? 'newest' : 'oldest')

  function read(next: Read): Promise<void> {
    return (reads = reads.then(async () => {
      // Until a failed catch-up is made good, the span may have a gap.
      if (timeline.error && lastRead === catchUp && next !== readNewest) next = catchUp
      lastRead = next
      missed = []
      try {
        const answered = await next(held())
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
    if (timeline.isLoaded) Object.assign(timeline, change(held()))
  }

  feed.message.on((message) => includes(message) && apply((span) => bounded(withMessage(span, message))))
  feed.deleted.on((id) => apply((span) => withDeletion(span, id)))
  feed.connected.on(() => read(catchUp))

  void read(readOpening)
  return timeline
}
