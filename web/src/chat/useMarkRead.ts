import { useDocumentVisibility, watchThrottled } from '@vueuse/core'
import { ref, type Ref } from 'vue'
import { api } from '@/api/client'
import type { Message } from '@/api/types'
import { useResource } from '@/api/useResource'
import { useWorkspace } from '@/workspace/useWorkspace'
import { readBacklog } from './requests'
import { standsFor, type View } from './views'

/** Marks a view as read while the person can see its end. Returns the first message that was unread on arrival. */
export function useMarkRead(view: View, messages: () => Message[], isAtEnd: () => boolean): Ref<number | undefined> {
  const { threads, roster } = useWorkspace()
  const visibility = useDocumentVisibility()
  const firstUnread = ref<number>()
  let isArriving = true

  // Only the roster tells an agent's seats from other minds.
  const canMark = (): boolean => (view.with ? roster.status.data !== undefined : view.among !== 'agents')
  const newestSeen = (): number =>
    visibility.value === 'visible' && isAtEnd() && canMark() ? (messages().at(-1)?.id ?? 0) : 0

  // After a failure they stay unread, and are tried again with the next change.
  const marking = useResource(async () => {
    const upTo = newestSeen()
    if (!upTo) return
    const backlog = await readBacklog(view.thread_id)
    const seen = backlog.messages.filter(
      ({ id, sender }) => id <= upTo && (!view.with || standsFor(view.with, sender, roster)),
    )
    if (isArriving) firstUnread.value = seen[0]?.id
    isArriving = false
    if (!seen.length) return
    await api.POST('/chat/read', { body: { ids: seen.map(({ id }) => id) } })
    if (backlog.has_more) marking.refresh()
    else threads.refresh()
  })

  // An edit changes the list but not its newest id, and makes its message unread again.
  watchThrottled([newestSeen, messages], marking.refresh, { throttle: 300 })
  return firstUnread
}
