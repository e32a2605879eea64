import { expect, test } from 'vitest'
import { NOON } from '@/fixtures'
import { formatRelative } from './format'

test.each([
  [-20, 'just now'],
  [20, 'in a moment'],
  [-5 * 60, '5 minutes ago'],
  [3590, 'in 1 hour'],
  [-3 * 86_400, '3 days ago'],
])('%i seconds from now is "%s"', (seconds, text) => {
  expect(formatRelative(NOON + seconds * 1000, new Date(NOON))).toBe(text)
})
