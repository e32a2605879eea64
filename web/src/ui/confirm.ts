import { shallowRef } from 'vue'

export interface Confirmation {
  title: string
  /** What will be lost. */
  text: string
  label: string
  work: () => Promise<unknown>
}

export const pending = shallowRef<Confirmation>()

/** Asks before doing something that cannot be undone. */
export function confirm(confirmation: Confirmation): void {
  pending.value = confirmation
}
