import { expect, test } from 'vitest'
import { groupDeliveries } from './deliveries'

test('the least advanced come first, and many recipients are counted', () => {
  const done = ['a', 'b', 'c', 'd'].map((recipient) => ({ recipient, state: 'acknowledged' }))
  const groups = groupDeliveries([...done, { recipient: 'tester', state: 'waiting' }])
  expect(groups.map(({ text }) => text)).toEqual(['Waiting for tester', 'Acknowledged by 4 recipients'])
})
