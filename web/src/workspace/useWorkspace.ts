import { createInjectionState } from '@vueuse/core'
import { ref } from 'vue'
import type { Schemas } from '@/api/types'
import { sendMessage } from '@/chat/requests'
import { openShelf } from '@/chat/shelf'
import { useOutbox } from '@/chat/useOutbox'
import { createFeed } from '@/live/feed'
import { useConnection } from '@/live/useConnection'
import { useStreams } from '@/live/useStreams'
import { useNeeds } from '@/needs/useNeeds'
import { useRoster } from './useRoster'
import { useThreads } from './useThreads'

/** What must be known before any page can be drawn. */
export interface Start {
  me: Schemas['Me']
  mainId: number
  people: string[]
}

const [provideWorkspace, injectWorkspace] = createInjectionState(({ me, mainId, people }: Start) => {
  const feed = createFeed()
  const roster = useRoster(feed, people)
  return {
    me,
    mainId,
    feed,
    connection: useConnection(me.name, feed),
    streams: useStreams(feed, mainId),
    outbox: useOutbox(sendMessage, feed, openShelf(`${mainId}.${me.name}`)),
    threads: useThreads(feed, roster),
    roster,
    needs: useNeeds(feed),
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
