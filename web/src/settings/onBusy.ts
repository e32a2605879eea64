import type { Schemas } from '@/api/types'

export const ON_BUSY: [Schemas['OnBusy'], string][] = [
  ['fresh', 'Open a new session'],
  ['queue', 'Wait for the run to end'],
]
