<script setup lang="ts">
import { Bot } from '@lucide/vue'
import { computed } from 'vue'
import { describeContact } from '@/minds/contact'
import PauseButton from '@/minds/PauseButton.vue'
import EmptyState from '@/ui/EmptyState.vue'
import { useClock } from '@/ui/useClock'
import PageHeader from '@/workspace/PageHeader.vue'
import { useWorkspace } from '@/workspace/useWorkspace'
import ChatThread from '../ChatThread.vue'
import ComposerNotice from '../ComposerNotice.vue'

const { name } = defineProps<{ name: string }>()
const { mainId, roster } = useWorkspace()
const now = useClock()
const agent = computed(() => roster.agents.find((each) => each.name === name))
</script>

<template>
  <PageHeader :title="name" :subtitle="agent && describeContact(agent, now)">
    <PauseButton v-if="agent && !agent.seat" :name />
  </PageHeader>
  <ChatThread :view="{ thread_id: mainId, with: name }" :placeholder="`Message ${name}`">
    <template #empty>
      <EmptyState :icon="Bot" title="Nothing said yet"
        >What you write here goes to {{ name }}, and to no other agent.</EmptyState
      >
    </template>
    <template #notice>
      <ComposerNotice v-if="agent?.isPaused"
        >{{ name }} is paused, and gets no messages until it is resumed.</ComposerNotice
      >
      <ComposerNotice v-else-if="roster.status.data && agent?.status !== 'online'">
        {{ name }} is not listening, so your message will wait. <RouterLink to="/settings/minds">Connect it</RouterLink>
      </ComposerNotice>
    </template>
  </ChatThread>
</template>
