import { expect, test } from 'vitest'
import { excerpt } from './excerpt'

test('words are marked where they begin, whatever their case and accents', () => {
  expect(excerpt('Le Café decaf\nis open', 'cafe (op')).toEqual(['Le ', 'Café', ' decaf is ', 'op', 'en'])
  expect(excerpt('今日のリリース', 'リリ')).toEqual(['今日の', 'リリ', 'ース'])
})

test('a late match is brought into view', () => {
  const [before, word] = excerpt(`${'filler '.repeat(500)}needle`, 'needle')
  expect([before.length, before[0], word]).toEqual([41, '…', 'needle'])
})
