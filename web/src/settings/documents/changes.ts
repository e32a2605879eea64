import { structuredPatch } from 'diff'

export interface Line {
  kind: 'added' | 'removed' | 'same'
  text: string
}

const KINDS: Record<string, Line['kind']> = { '+': 'added', '-': 'removed', ' ': 'same' }

/** The changed places, each with a few lines around it. Nothing, if the texts differ too much to compare quickly. */
export function changes(before: string, after: string): Line[][] | undefined {
  const ended = (text: string): string => text.replace(/([^\n])$/, '$1\n')
  const patch = structuredPatch('', '', ended(before), ended(after), '', '', { context: 3, maxEditLength: 2000 })
  return patch?.hunks.map(({ lines }) =>
    lines.map((line) => ({ kind: KINDS[line.charAt(0)] ?? 'same', text: line.slice(1) })),
  )
}
