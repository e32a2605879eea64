import { setImmediate as settle } from 'node:timers/promises'
import { expect, test, vi } from 'vitest'
import { Unreachable } from '@/api/failure'
import { message } from '@/fixtures'
import { createFeed } from '@/live/feed'
import { useOutbox } from './useOutbox'

function open(send, kept = new Map()) {
  const feed = createFeed()
  const found = [...kept.values()]
  const shelf = {
    all: async () => found,
    put: (entry) => kept.set(entry.key, entry),
    remove: (key) => kept.delete(key),
  }
  const outbox = useOutbox(send, feed, shelf)
  return { feed, outbox, kept, say: (content) => outbox.add({ thread_id: 1 }, { content, files: [] }) }
}

test('a message that fails stays, also for the next page, and its retry has the same key', async () => {
  const send = vi.fn().mockRejectedValueOnce(new Error('refused')).mockResolvedValue(message(1))
  const first = open(send)
  await first.say('hello')
  const [{ key, error }] = first.outbox.unsent
  expect(error).toBe('refused')

  const { outbox, kept } = open(send, first.kept)
  await settle()
  await outbox.retry(outbox.unsent[0])
  expect(send.mock.lastCall[0].key).toBe(key)
  expect([outbox.unsent, kept.size]).toEqual([[], 0])
})

test('what could not reach the hub goes when it is back, and what it refused does not', async () => {
  const send = vi.fn().mockRejectedValueOnce(new Unreachable()).mockRejectedValueOnce(new Error('refused'))
  const { feed, outbox, say } = open(send.mockResolvedValue(message(1)))
  await Promise.all([say('lost'), say('wrong')])
  await feed.connected.trigger()
  await settle()
  expect(outbox.unsent).toMatchObject([{ content: 'wrong', error: 'refused' }])
})

test('a quick message does not overtake a slow one', async () => {
  const arrived = []
  const { say } = open(async ({ content }) => {
    if (content === 'slow') await settle()
    return message(arrived.push(content))
  })
  await Promise.all([say('slow'), say('quick')])
  expect(arrived).toEqual(['slow', 'quick'])
})
