<script setup lang="ts">
import { Zap } from '@lucide/vue'
import { computed } from 'vue'
import { answer, api } from '@/api/client'
import { useResource } from '@/api/useResource'
import ChatThread from '@/chat/ChatThread.vue'
import { eventIdOf } from '@/chat/rows'
import EmptyState from '@/ui/EmptyState.vue'
import LoadState from '@/ui/LoadState.vue'
import PageHeader from '@/workspace/PageHeader.vue'
import { useWorkspace } from '@/workspace/useWorkspace'

const { id } = defineProps<{ id: number }>()
const { feed } = useWorkspace()

const session = useResource(() => answer(api.GET('/sessions/{id}', { params: { path: { id } } })))
// An event may hand the session to another profile.
feed.message.on((message) => message.thread_id === id && eventIdOf(message) && session.refresh())
feed.connected.on(session.refresh)

const subtitle = computed(() => {
  if (!session.data) return undefined
  const { profile, session_key } = session.data
  return [`Answered by ${profile}`, session_key].filter(Boolean).join(' · ')
})
</script>

<template>
  <PageHeader :title="session.data?.name ?? 'Session'" :subtitle />
  <ChatThread v-if="session.data" :view="{ thread_id: id }" :placeholder="`Message ${session.data.profile}`">
    <template #empty>
      <EmptyState :icon="Zap" title="Nothing here">The next event with this session's key will appear here.</EmptyState>
    </template>
  </ChatThread>
  <LoadState v-else class="waiting" :error="session.error" @retry="session.refresh" />
</template>

<style scoped>
.waiting {
  margin: auto;
}
</style>
