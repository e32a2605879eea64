import { createInjectionState } from '@vueuse/core'
import { ref, shallowRef } from 'vue'
import type { Message } from '@/api/types'
import type { View } from './views'

const [provideConversation, injectConversation] = createInjectionState((view: View) => ({
  view,
  canWrite: view.among !== 'agents',
  /** The message that the next one will quote. */
  quoted: shallowRef<Message>(),
  editedId: ref<number>(),
}))

export { provideConversation }

/** What the rows of a transcript and its composer share. */
export function useConversation() {
  const conversation = injectConversation()
  if (!conversation) throw new Error('useConversation is for components inside ChatThread')
  return conversation
}
