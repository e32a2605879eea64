<script setup lang="ts">
import { MessagesSquare } from '@lucide/vue'
import { computed } from 'vue'
import EmptyState from '@/ui/EmptyState.vue'
import { counted } from '@/ui/format'
import PageHeader from '@/workspace/PageHeader.vue'
import { useWorkspace } from '@/workspace/useWorkspace'
import ChatThread from '../ChatThread.vue'
import ComposerNotice from '../ComposerNotice.vue'

const { mainId, roster } = useWorkspace()
const online = computed(
  () => roster.agents.filter(({ status, seat, isPaused }) => status === 'online' && !seat && !isPaused).length,
)
</script>

<template>
  <PageHeader title="Main chat" :subtitle="online ? `${counted(online, 'agent')} online` : undefined" />
  <ChatThread :view="{ thread_id: mainId, among: 'people' }" placeholder="Message all agents">
    <template #empty>
      <EmptyState :icon="MessagesSquare" title="No messages yet">
        What you write here reaches every mind. One that is busy gets it when it next looks.
      </EmptyState>
    </template>
    <template v-if="roster.status.data && !online" #notice>
      <ComposerNotice v-if="roster.agents.length">
        No one is listening, so your message will wait. <RouterLink to="/settings/minds">Connect an agent</RouterLink>
      </ComposerNotice>
      <ComposerNotice v-else
        >No one is listening yet. <RouterLink to="/minds/new">Connect an agent</RouterLink></ComposerNotice
      >
    </template>
  </ChatThread>
</template>
