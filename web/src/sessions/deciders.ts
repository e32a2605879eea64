import type { Schemas } from '@/api/types'

export const DECIDERS: Record<Schemas['DecidedBy'], string> = {
  rule: 'A routing rule',
  model: "The dispatcher's model",
  built_in: "The source's defaults",
}
