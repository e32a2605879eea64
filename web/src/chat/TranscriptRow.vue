<script setup lang="ts">
import SynapseEventNotice from '@/sessions/SynapseEventNotice.vue'
import DayDivider from './DayDivider.vue'
import MessageRow from './MessageRow.vue'
import type { Row } from './rows'
import StreamRow from './StreamRow.vue'

defineProps<{ row: Row }>()
</script>

<template>
  <DayDivider v-if="row.kind === 'day'" :at="row.at" />
  <SynapseEventNotice v-else-if="row.kind === 'event'" :message="row.message" :event-id="row.eventId" />
  <StreamRow v-else-if="row.kind === 'stream'" :stream="row.stream" />
  <MessageRow v-else :message="row.message" :continues="row.continues" :answers-previous="row.answersPrevious" />
</template>
