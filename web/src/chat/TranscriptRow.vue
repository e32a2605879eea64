<script setup lang="ts">
import SynapseEventNotice from '@/sessions/SynapseEventNotice.vue'
import DayDivider from './DayDivider.vue'
import MessageRow from './MessageRow.vue'
import type { Row } from './rows'
import StreamRow from './StreamRow.vue'
import SystemNotice from './SystemNotice.vue'

defineProps<{ row: Row }>()
</script>

<template>
  <DayDivider v-if="row.kind === 'day'" :at="row.at" />
  <p v-else-if="row.kind === 'unread'" class="divider unread">New</p>
  <StreamRow v-else-if="row.kind === 'stream'" :stream="row.stream" />
  <SynapseEventNotice
    v-else-if="row.kind === 'event'"
    :data-message="row.key"
    :message="row.message"
    :event-id="row.eventId"
  />
  <SystemNotice v-else-if="row.kind === 'system'" :data-message="row.key" :message="row.message" />
  <MessageRow
    v-else
    :data-message="row.key"
    :message="row.message"
    :continues="row.continues"
    :answers-previous="row.answersPrevious"
  />
</template>

<style scoped>
.unread {
  --line: var(--accent);

  color: var(--accent);
}
</style>
