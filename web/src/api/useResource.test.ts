import { setImmediate as settle } from 'node:timers/promises'
import { expect, test, vi } from 'vitest'
import { useResource } from './useResource'

test('refreshes during a read become one more read', async () => {
  let reads = 0
  const resource = useResource(async () => ++reads)
  resource.refresh()
  resource.refresh()
  await settle()
  expect(resource.data).toBe(2)
})

test('a failure keeps the last answer, and the next answer clears it', async () => {
  const read = vi.fn().mockResolvedValueOnce('old').mockRejectedValueOnce(new Error('down')).mockResolvedValue('new')
  const resource = useResource(read)
  resource.refresh()
  await settle()
  expect(resource).toMatchObject({ data: 'old', error: 'down' })
  resource.refresh()
  await settle()
  expect(resource).toMatchObject({ data: 'new', error: undefined })
})

test('one that is not immediate waits for its first refresh', async () => {
  let reads = 0
  const resource = useResource(async () => ++reads, { immediate: false })
  expect(reads).toBe(0)
  resource.refresh()
  await expect.poll(() => resource.data).toBe(1)
})
