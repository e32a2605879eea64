import { expect, test } from 'vitest'
import { complete } from './mentions'

const NAMES = ['shop/Deploy', 'deployer', 'tester']

test('a name is found in any case, by its beginning first', () => {
  expect(complete('Ask @DE', NAMES)).toEqual({ start: 5, names: ['deployer', 'shop/Deploy'] })
  expect(complete('@', NAMES).names).toEqual(NAMES)
})

test.each(['ops@de', '@deployer ', '@nobody', ''])('nothing is offered after %j', (typed) => {
  expect(complete(typed, NAMES)).toBeUndefined()
})
