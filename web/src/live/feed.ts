import { createEventHook } from '@vueuse/core'
import type { Message } from '@/api/types'
import type { StreamFrame } from './frames'

/** What happens in the workspace. A listener ends with the component that added it. */
export function createFeed() {
  return {
    /** From now on nothing is missed; what came before must be read from the hub. */
    connected: createEventHook(),
    disconnected: createEventHook(),
    /** The names that are on the bus now. */
    presence: createEventHook<[string[]]>(),
    /** A task or a claim has changed. */
    work: createEventHook(),
    /** A seat has changed, or an agent has been paused or resumed. */
    status: createEventHook(),
    /** This question has been answered or withdrawn. */
    question: createEventHook<[number]>(),
    /** A run of this session has been queued, started or ended, or has called tools. */
    session: createEventHook<[number]>(),
    /** A message is new, or has changed. */
    message: createEventHook<[Message]>(),
    deleted: createEventHook<[number]>(),
    stream: createEventHook<[StreamFrame]>(),
  }
}

export type Feed = ReturnType<typeof createFeed>
