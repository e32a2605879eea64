const BEFORE = 40
const LENGTH = 180

/** One character for one, so that a place in the result is a place in `text`. */
const fold = (text: string): string => text.replace(/[^\s]/g, (sign) => sign.normalize('NFD').toLowerCase().charAt(0))

/** The part of `text` around the first word of `query` in it, in pieces: every second one is such a word. */
export function excerpt(text: string, query: string): string[] {
  const words = fold(query).match(/[\p{L}\p{N}]+/gu)
  const line = text.replace(/\s+/g, ' ')
  if (!words) return [line.slice(0, LENGTH)]
  // A word's beginning, but anywhere in a script without spaces.
  const anyWord = new RegExp(`(?<![a-z0-9])(${words.join('|')})`, 'u')
  const start = Math.max(0, fold(line).search(anyWord) - BEFORE)
  const shown = (start ? '…' : '') + line.slice(start, start + LENGTH) + (line.length > start + LENGTH ? '…' : '')
  let end = 0
  return fold(shown)
    .split(anyWord)
    .map(({ length }) => shown.slice(end, (end += length)))
}
