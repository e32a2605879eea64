import type { Schemas } from '@/api/types'

export const KINDS: Record<Schemas['SourceKind'], { name: string; setup: string }> = {
  generic: { name: 'Generic', setup: 'Post JSON, a form or text to the address, with the secret as a Bearer token.' },
}
