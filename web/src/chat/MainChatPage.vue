<script setup lang="ts">
import { MessagesSquare } from '@lucide/vue'
import { computed } from 'vue'
import EmptyState from '@/ui/EmptyState.vue'
import PageHeader from '@/workspace/PageHeader.vue'
import { useWorkspace } from '@/workspace/useWorkspace'
import ChatThread from './ChatThread.vue'

const { mainId, minds } = useWorkspace()

const online = computed(() => minds.data?.filter(({ status }) => status === 'online').length)
const subtitle = computed(() =>
  online.value ? `${online.value} ${online.value === 1 ? 'mind' : 'minds'} online` : undefined,
)
</script>

<template>
  <PageHeader title="Main chat" :subtitle />
  <ChatThread :thread-id="mainId" placeholder="Message your minds">
    <template #empty>
      <EmptyState :icon="MessagesSquare" title="No messages yet">
        What you write here reaches every mind. One that is busy gets it when it next looks.
      </EmptyState>
    </template>
    <template #notice>
      <p v-if="minds.data?.length === 0">
        No one is listening yet. <RouterLink to="/minds/new">Make a mind</RouterLink>
      </p>
      <p v-else-if="online === 0">No mind is online. Your message will wait until one returns.</p>
    </template>
  </ChatThread>
</template>

<style scoped>
p {
  padding: 0.375rem 0.5rem;
  color: var(--muted);
  font-size: var(--small);
}
</style>
