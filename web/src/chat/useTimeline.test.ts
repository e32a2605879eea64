import { setImmediate as settle } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { message } from '@/fixtures'
import { createFeed } from '@/live/feed'
import { useTimeline } from './useTimeline'

const range = (from, to) => Array.from({ length: to - from + 1 }, (_, index) => from + index)

/** A timeline on a log of `count` messages. History answers as of the moment it is asked, but a turn later. */
async function open(count) {
  const hub = { log: range(1, count).map((id) => message(id)), isDown: false }
  async function history({ limit, since, before_id = Infinity }) {
    if (hub.isDown) throw new Error('down')
    const found = hub.log.filter(({ id }) => id > (since ?? 0) && id < before_id)
    await settle()
    return {
      messages: since === undefined ? found.slice(-limit) : found.slice(0, limit),
      has_more: found.length > limit,
    }
  }
  const feed = createFeed()
  const timeline = useTimeline(1, history, feed)
  await expect.poll(() => timeline.isLoaded, { interval: 1 }).toBe(true)
  return { hub, feed, timeline, ids: () => timeline.messages.map(({ id }) => id) }
}

test('it opens on the newest page, and pages back to the first message', async () => {
  const { timeline, ids } = await open(70)
  expect([ids(), timeline.hasOlder]).toEqual([range(21, 70), true])
  await timeline.loadOlder()
  expect([ids(), timeline.hasOlder]).toEqual([range(1, 70), false])
})

test('live messages go in by id, once each, and only into their own thread', async () => {
  const { feed, ids } = await open(1)
  for (const news of [message(3), message(2), message(3), message(4, { thread_id: 2 })])
    await feed.message.trigger(news)
  expect(ids()).toEqual([1, 2, 3])
})

test('an edit of a message that is not loaded makes no gap', async () => {
  const { feed, ids } = await open(70)
  await feed.message.trigger(message(3, { content: 'edited' }))
  expect(ids()).toEqual(range(21, 70))
})

test('after a lost connection it has what was added, edited and deleted meanwhile', async () => {
  const { hub, feed, timeline } = await open(3)
  hub.log = [message(2, { content: 'edited' }), message(3), message(4)]
  await feed.connected.trigger()
  expect(timeline.messages).toEqual(hub.log)
})

test('after a very long absence it starts again from the newest page', async () => {
  const { hub, feed, timeline, ids } = await open(3)
  hub.log = range(1, 900).map((id) => message(id))
  await feed.connected.trigger()
  expect([ids(), timeline.hasOlder]).toEqual([range(851, 900), true])
})

test('an answer that was already on its way does not undo what happened live', async () => {
  const { feed, ids } = await open(3)
  const catchingUp = feed.connected.trigger()
  await Promise.resolve()
  await feed.deleted.trigger(2)
  await feed.message.trigger(message(4))
  await catchingUp
  expect(ids()).toEqual([1, 3, 4])
})

test.each(['retry', 'loadOlder'])('a failed catch-up is shown, and made good by %s', async (nextRead) => {
  const { hub, feed, timeline, ids } = await open(60)
  hub.log.push(message(61), message(62))
  hub.isDown = true
  await feed.connected.trigger()
  await feed.message.trigger(message(62))
  expect(timeline.error).toBe('down')

  hub.isDown = false
  await timeline[nextRead]()
  expect([ids(), timeline.error]).toEqual([range(11, 62), undefined])
})

test('what is trimmed away can be loaded again', async () => {
  const { hub, feed, timeline, ids } = await open(1)
  hub.log = range(1, 230).map((id) => message(id))
  await feed.connected.trigger()
  timeline.trim()
  expect([ids(), timeline.hasOlder]).toEqual([range(31, 230), true])
  await timeline.loadOlder()
  expect(ids()).toEqual(range(1, 230))
})
