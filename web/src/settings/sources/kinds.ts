import type { Schemas } from '@/api/types'

/** The kinds that the form can make, and what to do with a new one's address and secret. */
export const KINDS: Partial<Record<Schemas['SourceKind'], { name: string; setup: string }>> = {
  generic: { name: 'Generic', setup: 'Post JSON, a form or text to the address, with the secret as a Bearer token.' },
}
