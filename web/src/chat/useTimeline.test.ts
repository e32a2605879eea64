import { setImmediate as settle } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { message } from '@/fixtures'
import { createFeed } from '@/live/feed'
import { useTimeline } from './useTimeline'

const range = (from, to) => Array.from({ length: to - from + 1 }, (_, index) => from + index)

/** A timeline on a log of `count` messages. History answers as of the moment it is asked, but a turn later. */
async function open(count, at) {
  const hub = { log: range(1, count).map((id) => message(id)), isDown: false, isFollowed: true }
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
  const timeline = useTimeline(
    { history, includes: ({ thread_id }) => thread_id === 1, isFollowed: () => hub.isFollowed },
    feed,
    at,
  )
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

test('scrolling back and forth holds 200 messages at most, with no gap', async () => {
  const { hub, feed, timeline, ids } = await open(400)
  hub.isFollowed = false
  while (timeline.hasOlder) await timeline.loadOlder()
  hub.log.push(message(401))
  await feed.message.trigger(message(401))
  expect([ids(), timeline.hasNewer]).toEqual([range(1, 200), true])
  while (timeline.hasNewer) await timeline.loadNewer()
  expect([ids(), timeline.hasOlder]).toEqual([range(202, 401), true])
})

test.each([
  [true, range(101, 300)],
  [false, range(1, 200)],
])('a flood drops the end that is not being read (following: %s)', async (isFollowed, kept) => {
  const { hub, feed, ids } = await open(1)
  hub.isFollowed = isFollowed
  for (const id of range(2, 300)) await feed.message.trigger(message(id))
  expect(ids()).toEqual(kept)
})

test('it opens on an old message, stays there after a lost connection, and can leave for the end', async () => {
  const { hub, feed, timeline, ids } = await open(2000, 300)
  expect(ids()).toEqual(range(251, 350))
  hub.isFollowed = false
  await feed.connected.trigger()
  expect([ids(), timeline.hasNewer]).toEqual([range(251, 450), true])
  await timeline.loadNewest()
  expect([ids(), timeline.hasNewer]).toEqual([range(1951, 2000), false])
})
