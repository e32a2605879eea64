import { createSharedComposable, useIntervalFn } from '@vueuse/core'
import { ref } from 'vue'

/** The time, as exact as "5 minutes ago" needs it. */
export const useClock = createSharedComposable(() => {
  const now = ref(new Date())
  useIntervalFn(() => (now.value = new Date()), 10_000)
  return now
})
