<script setup lang="ts">
import { AlarmClock, Info, ListChecks, Repeat } from '@lucide/vue'
import { computed } from 'vue'
import type { Message } from '@/api/types'
import ClockTime from '@/ui/ClockTime.vue'
import { formatMoment } from '@/ui/format'
import NoticeBadge from '@/ui/NoticeBadge.vue'
import LoopActions from './LoopActions.vue'

/** A recall, a task's report, or what the hub itself has to say. */
const { message } = defineProps<{ message: Message }>()

const badge = computed(() => {
  const { source, kind } = message.metadata
  if (source === 'recall' || kind === 'recall') return { icon: AlarmClock, name: 'Recall' }
  if (source === 'loop') return { icon: Repeat, name: 'Loop' }
  return source === 'task_note' ? { icon: ListChecks, name: 'Task' } : { icon: Info, name: 'Hub' }
})

const text = computed(() => {
  const { due_at } = message.metadata
  // The badge says "Recall" already.
  const said = message.content.replace(/^Recall: /, '').replace(/^Recall set /, 'Set ')
  return typeof due_at === 'string' ? said.replace(due_at, formatMoment(due_at)) : said
})

const looping = computed(() => (message.metadata.source === 'loop' ? (message.metadata.agents as string[]) : undefined))
</script>

<template>
  <div class="system">
    <NoticeBadge :icon="badge.icon">{{ badge.name }}</NoticeBadge>
    <div class="said">
      <p dir="auto">{{ text }}</p>
      <LoopActions v-if="looping" :agents="looping" />
    </div>
    <ClockTime :at="message.created_at" />
  </div>
</template>

<style scoped>
.system {
  display: flex;
  align-items: baseline;
  gap: 0.625rem;
  margin-block: 1rem 0.25rem;
  padding: 0.5rem 0.625rem;
  border: 1px solid var(--line);
  border-radius: var(--radius);
  background: var(--panel);
  font-size: var(--medium);
}

.said {
  flex: 1;
  min-width: 0;
}

p {
  white-space: pre-wrap;
}

@media (width < 30rem) {
  .system {
    flex-wrap: wrap;
    justify-content: space-between;
    row-gap: 0.375rem;
  }

  .said {
    flex-basis: 100%;
    order: 1;
  }
}
</style>
