import type { Message } from '@/api/types'

/** A run of a view's messages with no gap, by rising id. */
export interface Span {
  messages: Message[]
  hasOlder: boolean
  hasNewer: boolean
}

/** The most messages that a page holds, however far the person scrolls or however long it stays open. */
export const KEPT = 200

export function withMessage(span: Span, message: Message): Span {
  const isBefore = span.hasOlder && message.id < (span.messages[0]?.id ?? 0)
  const isAfter = span.hasNewer && message.id > (span.messages.at(-1)?.id ?? 0)
  if (isBefore || isAfter) return span
  const messages = [...without(span, message.id).messages, message].sort((one, other) => one.id - other.id)
  return { ...span, messages }
}

/** Also forgets the quotes of that message. */
export function withDeletion(span: Span, id: number): Span {
  const unquoted = (message: Message): Message =>
    message.quoted_id === id ? { ...message, quoted_id: null, quoted_sender: null, quoted_content: null } : message
  return { ...span, messages: without(span, id).messages.map(unquoted) }
}

export function trimmed(span: Span, keep: 'oldest' | 'newest'): Span {
  if (span.messages.length <= KEPT) return span
  return keep === 'oldest'
    ? { ...span, messages: span.messages.slice(0, KEPT), hasNewer: true }
    : { ...span, messages: span.messages.slice(-KEPT), hasOlder: true }
}

function without(span: Span, id: number): Span {
  return { ...span, messages: span.messages.filter((message) => message.id !== id) }
}
