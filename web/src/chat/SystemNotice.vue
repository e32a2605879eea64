<script setup lang="ts">
import { Info, ListChecks } from '@lucide/vue'
import type { Message } from '@/api/types'
import ClockTime from '@/ui/ClockTime.vue'

/** What the hub itself has to say, or a task's report. */
defineProps<{ message: Message }>()
</script>

<template>
  <div class="system muted">
    <component :is="message.metadata.source === 'task_note' ? ListChecks : Info" :size="16" />
    <p>{{ message.content }} <ClockTime :at="message.created_at" /></p>
  </div>
</template>

<style scoped>
.system {
  display: grid;
  grid-template-columns: var(--avatar-size) minmax(0, 1fr);
  column-gap: 0.75rem;
  margin-block: 0.875rem 0.25rem;
  font-size: var(--medium);
}

svg {
  justify-self: center;
  height: 1lh;
}

p {
  white-space: pre-wrap;
}

time {
  margin-left: 0.25rem;
}
</style>
