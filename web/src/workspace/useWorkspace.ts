import { createInjectionState } from '@vueuse/core'
import { ref } from 'vue'
import { sendMessage } from '@/chat/requests'
import { useOutbox } from '@/chat/useOutbox'
import { createFeed } from '@/live/feed'
import { useConnection } from '@/live/useConnection'
import { useStreams } from '@/live/useStreams'
import { useMinds } from '@/minds/useMinds'
import { useThreads } from './useThreads'

const [provideWorkspace, injectWorkspace] = createInjectionState((me: string, mainId: number) => {
  const feed = createFeed()
  return {
    me,
    mainId,
    feed,
    connection: useConnection(me, feed),
    streams: useStreams(feed, mainId),
    outbox: useOutbox(sendMessage, feed),
    threads: useThreads(feed),
    minds: useMinds(feed),
    /** On a narrow screen, the sidebar and the page take turns. */
    showsSidebar: ref(false),
  }
})

export { provideWorkspace }

/** What all pages of a signed-in person share. It outlives a change of page. */
export function useWorkspace() {
  const workspace = injectWorkspace()
  if (!workspace) throw new Error('useWorkspace is for components inside WorkspaceShell')
  return workspace
}
