import { expect, test } from 'vitest'
import { changes } from './changes'

test('a line added at the end leaves the one above unchanged', () => {
  expect(changes('a', 'a\nb')).toEqual([
    [
      { kind: 'same', text: 'a' },
      { kind: 'added', text: 'b' },
    ],
  ])
})

test('a first version is all new, and an equal one has no changes', () => {
  expect([changes('', 'a'), changes('a', 'a')]).toEqual([[[{ kind: 'added', text: 'a' }]], []])
})
