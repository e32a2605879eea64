import type { Message } from '@/api/types'
import { type Stream, streamKey } from '@/live/useStreams'
import { isSameDay } from '@/ui/format'

export type Row = { key: string | number; at: number } & (
  | { kind: 'day' }
  | { kind: 'unread' }
  | { kind: 'system'; message: Message }
  | { kind: 'event'; message: Message; eventId: number }
  | { kind: 'stream'; stream: Stream }
  | {
      kind: 'message'
      message: Message
      /** It goes on from the row above, and needs no heading of its own. */
      continues: boolean
      /** It answers the row above, and need not quote it. */
      answersPrevious: boolean
    }
)

const PAUSE_MS = 5 * 60_000

/** The event that a message is the record of, if it is one. */
export function eventIdOf({ metadata }: Message): number | undefined {
  return metadata.source === 'synapse_event' && typeof metadata.event_id === 'number' ? metadata.event_id : undefined
}

/** A transcript from top to bottom: messages by id, ended streams where they ended, and open ones last. */
export function layOut(messages: Message[], streams: Stream[], firstUnread?: number): Row[] {
  const stored = new Set(messages.map(({ sender, metadata }) => streamKey(sender, metadata.stream_id)))
  const open = streams.filter(({ state }) => state === 'open')
  const ended = streams.filter(({ state, key }) => state !== 'open' && !stored.has(key)).sort((a, b) => a.at - b.at)

  const rows: Row[] = []
  const add = (row: Row): void => {
    const above = rows.at(-1)
    if (!above || !isSameDay(above.at, row.at)) rows.push({ kind: 'day', key: `day ${row.key}`, at: row.at })
    rows.push(row)
  }
  const addStream = (stream: Stream): void => add({ kind: 'stream', key: stream.key, at: stream.at, stream })

  for (const message of messages) {
    const at = Date.parse(message.created_at)
    ended.splice(0, ended.findLastIndex((stream) => stream.at < at) + 1).forEach(addStream)
    if (message.id === firstUnread) add({ kind: 'unread', key: 'unread', at })
    add(rowOf(message, at, rows.at(-1)))
  }
  ended.concat(open).forEach(addStream)
  return rows
}

function rowOf(message: Message, at: number, above?: Row): Row {
  const key = message.id
  const eventId = eventIdOf(message)
  if (eventId !== undefined) return { kind: 'event', key, at, message, eventId }

  if (message.role === 'system') return { kind: 'system', key, at, message }

  const answersPrevious = above?.key === message.reply_to_id
  const continues =
    above?.kind === 'message' &&
    (['sender', 'role', 'target'] as const).every((field) => above.message[field] === message[field]) &&
    at - above.at < PAUSE_MS &&
    isSameDay(above.at, at)
  return { kind: 'message', key, at, message, continues, answersPrevious }
}
