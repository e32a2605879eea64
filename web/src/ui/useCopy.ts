import { useClipboard } from '@vueuse/core'
import { toast } from './toast'

export function useCopy(): (text: string) => Promise<void> {
  // A hub on a home network is often plain HTTP, where browsers have no Clipboard API.
  const { copy } = useClipboard({ legacy: true })
  return async (text) => {
    await copy(text)
    toast.value = 'Copied'
  }
}
