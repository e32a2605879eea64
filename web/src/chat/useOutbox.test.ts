import { setImmediate as settle } from 'node:timers/promises'
import { expect, test, vi } from 'vitest'
import { message } from '@/fixtures'
import { createFeed } from '@/live/feed'
import { useOutbox } from './useOutbox'

const draft = (content) => ({ threadId: 1, content, files: [] })

test('a message that fails stays, and its retry has the same key', async () => {
  const send = vi.fn().mockRejectedValueOnce(new Error('down')).mockResolvedValue(message(1))
  const feed = createFeed()
  const stored = []
  feed.message.on(({ id }) => stored.push(id))
  const outbox = useOutbox(send, feed)

  await outbox.add(draft('hello'))
  const [{ key, error }] = outbox.unsent
  expect([error, stored]).toEqual(['down', []])

  await outbox.retry(outbox.unsent[0])
  expect(send.mock.lastCall[0].key).toBe(key)
  expect([outbox.unsent, stored]).toEqual([[], [1]])
})

test('a quick message does not overtake a slow one', async () => {
  const arrived = []
  const outbox = useOutbox(async ({ content }) => {
    if (content === 'slow') await settle()
    return message(arrived.push(content))
  }, createFeed())

  await Promise.all([outbox.add(draft('slow')), outbox.add(draft('quick'))])
  expect(arrived).toEqual(['slow', 'quick'])
})
