<script setup lang="ts">
import { CornerLeftUp, Zap } from '@lucide/vue'
import { computed } from 'vue'
import { answer, api } from '@/api/client'
import { useResource } from '@/api/useResource'
import ChatThread from '@/chat/ChatThread.vue'
import { eventIdOf } from '@/chat/rows'
import { KEPT } from '@/chat/span'
import EmptyState from '@/ui/EmptyState.vue'
import LoadState from '@/ui/LoadState.vue'
import PageHeader from '@/workspace/PageHeader.vue'
import { useWorkspace } from '@/workspace/useWorkspace'
import RunBar from './RunBar.vue'
import ToolCalls from './ToolCalls.vue'

const { id } = defineProps<{ id: number }>()
const { feed } = useWorkspace()

const session = useResource(() => answer(api.GET('/sessions/{id}', { params: { path: { id } } })))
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

const subtitle = computed(() => {
  if (!session.data) return undefined
  const { profile, session_key } = session.data
  return [`Answered by ${profile}`, session_key].filter(Boolean).join(' · ')
})
</script>

<template>
  <PageHeader :title="session.data?.name ?? 'Session'" :subtitle />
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
      <ToolCalls
        v-for="run in toolRuns.data?.filter(({ request_id }) => request_id === messageId)"
        :key="run.id"
        :calls="run.tool_calls"
      />
    </template>
    <template #empty>
      <EmptyState :icon="Zap" title="Nothing here">The next event with this session's key will appear here.</EmptyState>
    </template>
    <template #notice><RunBar :session="session.data" @changed="refresh" /></template>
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
