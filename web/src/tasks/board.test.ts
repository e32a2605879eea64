import { expect, test } from 'vitest'
import { lanes } from './board'

test.each([
  [{ status: 'open', ready: false }, 'Waiting'],
  [{ status: 'open', ready: true }, 'Ready'],
  [{ status: 'open', ready: true, claim: {} }, 'In progress'],
  [{ status: 'blocked', claim: {} }, 'Waiting'],
  [{ status: 'cancelled', claim: {} }, 'Done'],
])('%j is %s', (task, name) => {
  expect(lanes([task]).filter(({ tasks }) => tasks.length)).toMatchObject([{ name }])
})
