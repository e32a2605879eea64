import { createGlobalState, useClipboard } from '@vueuse/core'
import { toast } from './toast'

/** One for the whole app, since each would ask the browser about two permissions, and every message has two. */
export const useCopy = createGlobalState(() => {
  // A hub on a home network is often plain HTTP, where browsers have no Clipboard API.
  const { copy } = useClipboard({ legacy: true })
  return async (text: string): Promise<void> => {
    await copy(text)
    toast.value = 'Copied'
  }
})
