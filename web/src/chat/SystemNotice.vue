<script setup lang="ts">
import { AlarmClock, Info, ListChecks } from '@lucide/vue'
import { computed } from 'vue'
import type { Message } from '@/api/types'
import ClockTime from '@/ui/ClockTime.vue'
import { formatMoment } from '@/ui/format'
import NoticeBadge from '@/ui/NoticeBadge.vue'

/** A recall, a task's report, or what the hub itself has to say. */
const { message } = defineProps<{ message: Message }>()

const badge = computed(() => {
  const { source, kind } = message.metadata
  if (source === 'recall' || kind === 'recall') return { icon: AlarmClock, name: 'Recall' }
  return source === 'task_note' ? { icon: ListChecks, name: 'Task' } : { icon: Info, name: 'Hub' }
})

const text = computed(() => {
  const { due_at } = message.metadata
  return typeof due_at === 'string' ? message.content.replace(due_at, formatMoment(due_at)) : message.content
})
</script>

<template>
  <div class="system">
    <NoticeBadge :icon="badge.icon">{{ badge.name }}</NoticeBadge>
    <p class="muted" dir="auto">{{ text }}</p>
    <ClockTime :at="message.created_at" />
  </div>
</template>

<style scoped>
.system {
  display: flex;
  align-items: baseline;
  gap: 0.625rem;
  margin-block: 0.875rem 0.25rem;
  padding-inline: 0.6875rem;
  font-size: var(--medium);
}

p {
  flex: 1;
  white-space: pre-wrap;
}

@media (width < 30rem) {
  .system {
    flex-wrap: wrap;
    row-gap: 0.25rem;
  }

  p {
    flex-basis: 100%;
    order: 1;
  }
}
</style>
