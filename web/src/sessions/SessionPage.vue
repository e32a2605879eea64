<script setup lang="ts">
import { CornerLeftUp, Trash2, Zap } from '@lucide/vue'
import { computed } from 'vue'
import { useRouter } from 'vue-router'
import { answer, api } from '@/api/client'
import { useResource } from '@/api/useResource'
import ChatThread from '@/chat/ChatThread.vue'
import ComposerNotice from '@/chat/ComposerNotice.vue'
import { eventIdOf } from '@/chat/rows'
import { KEPT } from '@/chat/span'
import ActionMenu from '@/ui/ActionMenu.vue'
import { confirm } from '@/ui/confirm'
import EmptyState from '@/ui/EmptyState.vue'
import LoadState from '@/ui/LoadState.vue'
import PageHeader from '@/workspace/PageHeader.vue'
import { useWorkspace } from '@/workspace/useWorkspace'
import RunBar from './RunBar.vue'
import ToolCalls from './ToolCalls.vue'
import UndeliveredMark from './UndeliveredMark.vue'
import { useUndelivered } from './useUndelivered'

const { id } = defineProps<{ id: number }>()
const { feed, threads, needs } = useWorkspace()
const router = useRouter()

const session = useResource(() => answer(api.GET('/sessions/{id}', { params: { path: { id } } })))
const undelivered = useUndelivered(session, feed)
const toolRuns = useResource(async () => {
  const { runs } = await answer(api.GET('/sessions/{id}/runs', { params: { path: { id }, query: { limit: KEPT } } }))
  return runs.filter(({ tool_calls }) => tool_calls.length).reverse()
})

function refresh(): void {
  session.refresh()
  toolRuns.refresh()
}
feed.connected.on(refresh)
feed.session.on((changed) => changed === id && refresh())
// An event may hand the session to another profile.
feed.message.on((message) => message.thread_id === id && eventIdOf(message) && session.refresh())

function remove(): void {
  confirm({
    title: 'Delete this session?',
    text: 'Its run is stopped. Its messages, files, events and unsent answers are deleted for good.',
    label: 'Delete',
    async work() {
      await api.DELETE('/sessions/{id}', { params: { path: { id } } })
      threads.refresh()
      needs.refresh()
      await router.replace('/sessions')
    },
  })
}

const subtitle = computed(() => {
  if (!session.data) return undefined
  const { profile, session_key } = session.data
  return [`Answered by ${profile}`, session_key].filter(Boolean).join(' · ')
})
</script>

<template>
  <PageHeader :title="session.data?.name ?? 'Session'" :subtitle>
    <ActionMenu
      v-if="session.data"
      label="Manage this session"
      :items="[{ label: 'Delete', icon: Trash2, danger: true, run: remove }]"
    />
  </PageHeader>
  <ChatThread v-if="session.data" :view="{ thread_id: id }" :placeholder="`Message ${session.data.profile}`">
    <template v-if="session.data.continues_id" #beginning>
      <p class="continues muted">
        <CornerLeftUp :size="14" />
        <span
          >This continues
          <RouterLink :to="`/threads/${session.data.continues_id}`">a session that was busy</RouterLink>.</span
        >
      </p>
    </template>
    <template #after="{ messageId }">
      <UndeliveredMark
        v-for="item in undelivered.data?.filter(({ message_id }) => message_id === messageId)"
        :key="item.id"
        :item
        @retried="undelivered.refresh"
      />
      <ToolCalls
        v-for="run in toolRuns.data?.filter(({ request_id }) => request_id === messageId)"
        :key="run.id"
        :calls="run.tool_calls"
      />
    </template>
    <template #empty>
      <EmptyState :icon="Zap" title="Nothing here">The next event with this session's key will appear here.</EmptyState>
    </template>
    <template #notice>
      <RunBar :session="session.data" @changed="refresh" />
      <ComposerNotice v-if="session.data.replies_outward">
        Answers to events go back to their sender. What you write stays here, but
        {{ session.data.profile }} will remember it, and may repeat it there.
      </ComposerNotice>
    </template>
  </ChatThread>
  <LoadState v-else class="waiting" :error="session.error" @retry="session.refresh" />
</template>

<style scoped>
.waiting {
  margin: auto;
}

.continues {
  display: flex;
  align-items: center;
  justify-content: center;
  gap: 0.375rem;
  font-size: var(--small);
}
</style>
