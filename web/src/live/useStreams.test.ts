import { expect, test } from 'vitest'
import { message } from '@/fixtures'
import { createFeed } from './feed'
import { useStreams } from './useStreams'

function watchStreams() {
  const feed = createFeed()
  const streams = useStreams(feed, 1)
  const send = (frame_type, seq, text = '', fields = {}) =>
    feed.stream.trigger({ sender: 'deployer', stream_id: 's', timestamp: seq, frame_type, seq, text, ...fields })
  send('open', 0)
  send('chunk', 1, 'Half ')
  return { feed, streams, send }
}

test('a stream grows by its chunks until it is done', () => {
  const { streams, send } = watchStreams()
  expect(streams.value).toMatchObject([{ text: 'Half ', state: 'open', thread_id: 1 }])
  send('chunk', 2, 'and half')
  send('done', 3)
  expect(streams.value).toMatchObject([{ text: 'Half and half', state: 'done' }])
})

test('an abort keeps the text so far, and its reason apart', () => {
  const { streams, send } = watchStreams()
  send('abort', 2, 'too long')
  expect(streams.value).toMatchObject([{ text: 'Half ', state: 'aborted', reason: 'too long' }])
})

test('text with a hole in it is never shown as whole', () => {
  const { streams, send } = watchStreams()
  send('chunk', 3, 'later')
  send('done', 4)
  expect(streams.value).toMatchObject([{ text: 'Half ', state: 'lost' }])
})

test('a lost connection ends the open streams', () => {
  const { feed, streams } = watchStreams()
  feed.disconnected.trigger()
  expect(streams.value).toMatchObject([{ state: 'lost' }])
})

test("a stored stream gives way to its message, and another producer's of the same id stays", () => {
  const { feed, streams, send } = watchStreams()
  send('open', 0, '', { sender: 'tester', thread_id: 7 })
  feed.message.trigger(message(1, { metadata: { stream_id: 's' } }))
  expect(streams.value).toMatchObject([{ sender: 'tester', thread_id: 7, text: '' }])
})

test('old ended streams are forgotten, and open ones never', () => {
  const { streams, send } = watchStreams()
  for (let index = 0; index < 500; index++) {
    send('open', 0, '', { stream_id: `other ${index}` })
    send('done', 1, '', { stream_id: `other ${index}` })
  }
  expect(streams.value.length).toBeLessThan(60)
  expect(streams.value[0]).toMatchObject({ text: 'Half ', state: 'open' })
})
