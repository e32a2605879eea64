import { expect, test } from 'vitest'
import { message, NOON } from '@/fixtures'
import { streamKey } from '@/live/useStreams'
import { layOut } from './rows'

const DAY = 24 * 3600
const stream = (key, state, seconds) => ({ key, state, at: NOON + seconds * 1000 })
const withoutDays = (messages, streams = []) => layOut(messages, streams).filter(({ kind }) => kind !== 'day')

test('each day begins with a divider', () => {
  const rows = layOut([message(1), message(2), message(DAY)], [])
  expect(rows.map(({ kind }) => kind)).toEqual(['day', 'message', 'message', 'day', 'message'])
})

test('a heading is repeated for another sender or addressee, and after a pause', () => {
  const aside = { sender: 'tester', target: 'deployer' }
  const rows = withoutDays([
    message(1),
    message(2),
    message(3, { sender: 'tester' }),
    message(4, aside),
    message(900, aside),
  ])
  expect(rows.map(({ continues }) => continues)).toEqual([false, true, false, false, false])
})

test('an ended stream stays where it ended, and an open one stays last', () => {
  const rows = withoutDays([message(1), message(5)], [stream('open', 'open', 2), stream('ended', 'aborted', 3)])
  expect(rows.map(({ key }) => key)).toEqual([1, 'ended', 5, 'open'])
})

test('a stream that was stored while the connection was lost shows once', () => {
  const rows = withoutDays(
    [message(5, { metadata: { stream_id: 's' } })],
    [stream(streamKey('deployer', 's'), 'lost', 3)],
  )
  expect(rows).toMatchObject([{ kind: 'message' }])
})

test("an event's record is a notice, which only an answer further down quotes", () => {
  const record = message(1, { role: 'system', metadata: { source: 'synapse_event', event_id: 9 } })
  expect(withoutDays([record, message(2, { reply_to_id: 1 }), message(3, { reply_to_id: 1 })])).toMatchObject([
    { kind: 'event', eventId: 9 },
    { answersPrevious: true },
    { answersPrevious: false },
  ])
})
