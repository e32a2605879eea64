import { useDocumentVisibility, watchThrottled } from '@vueuse/core'
import { api } from '@/api/client'
import type { Message } from '@/api/types'
import { useWorkspace } from '@/workspace/useWorkspace'

/** Marks `messages` as read while the person can see them. */
export function useMarkRead(messages: () => Message[], isInView: () => boolean): void {
  const { me, threads } = useWorkspace()
  const visibility = useDocumentVisibility()
  // By object, not by id: an edit replaces the object, and makes its message unread again.
  const marked = new WeakSet<Message>()

  const unmarked = (): Message[] =>
    visibility.value === 'visible' && isInView()
      ? messages().filter((message) => !marked.has(message) && !(message.role === 'human' && message.sender === me))
      : []

  async function mark(seen: Message[]): Promise<void> {
    if (!seen.length) return
    try {
      // `up_to` would reach into other threads.
      await api.POST('/chat/read', { body: { ids: seen.map(({ id }) => id) } })
    } catch {
      return // They stay unread, and are tried again with the next change.
    }
    for (const message of seen) marked.add(message)
    threads.list.refresh()
  }

  watchThrottled(unmarked, mark, { throttle: 300, immediate: true })
}
