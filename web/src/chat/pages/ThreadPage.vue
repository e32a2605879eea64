<script setup lang="ts">
import { Hash } from '@lucide/vue'
import { computed } from 'vue'
import SessionPage from '@/sessions/SessionPage.vue'
import EmptyState from '@/ui/EmptyState.vue'
import ResourceView from '@/ui/ResourceView.vue'
import PageHeader from '@/workspace/PageHeader.vue'
import { useWorkspace } from '@/workspace/useWorkspace'
import ChatThread from '../ChatThread.vue'

/** A channel or a session: a message names its thread, but not the kind. */
const { id } = defineProps<{ id: number }>()
const { threads } = useWorkspace()
// The sidebar can wait for the socket to open, but this page should not.
if (!threads.list.data) threads.refresh()
const channel = computed(() => threads.channels.find((each) => each.id === id))
</script>

<template>
  <template v-if="channel">
    <PageHeader :title="`#${channel.name}`" subtitle="A channel: of the agents, only its members can read it" />
    <ChatThread :view="{ thread_id: id }" :placeholder="`Message #${channel.name}`">
      <template #empty>
        <EmptyState :icon="Hash" title="Nothing said yet"
          >What you write here goes to the channel's members.</EmptyState
        >
      </template>
    </ChatThread>
  </template>
  <SessionPage v-else-if="threads.list.data" :id />
  <ResourceView v-else :resource="threads.list" />
</template>
