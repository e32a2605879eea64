<script setup lang="ts">
import { ArrowLeftRight } from '@lucide/vue'
import EmptyState from '@/ui/EmptyState.vue'
import PageHeader from '@/workspace/PageHeader.vue'
import { useWorkspace } from '@/workspace/useWorkspace'
import ChatThread from '../ChatThread.vue'

const { mainId } = useWorkspace()
</script>

<template>
  <PageHeader title="Agent traffic" subtitle="What your agents say to each other" />
  <ChatThread :view="{ thread_id: mainId, among: 'agents' }">
    <template #empty>
      <EmptyState :icon="ArrowLeftRight" title="All quiet">
        When one agent writes to another, it shows here and stays out of your chat.
      </EmptyState>
    </template>
  </ChatThread>
</template>
