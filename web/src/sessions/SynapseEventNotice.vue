<script setup lang="ts">
import { ChevronDown, Zap } from '@lucide/vue'
import { ref, useTemplateRef } from 'vue'
import type { Message } from '@/api/types'
import ClockTime from '@/ui/ClockTime.vue'
import NoticeBadge from '@/ui/NoticeBadge.vue'
import EventDetails from './EventDetails.vue'

defineProps<{ message: Message; eventId: number }>()
const isOpen = ref(false)
const summary = useTemplateRef('summary')

/** A transcript grows upwards, so opening a notice can push its own top out of view. */
function keepInView(): void {
  summary.value?.scrollIntoView({ block: 'nearest' })
}
</script>

<template>
  <details class="event-notice" @toggle="isOpen = $event.newState === 'open'">
    <summary ref="summary">
      <NoticeBadge :icon="Zap">{{ message.sender }}</NoticeBadge>
      <!-- It comes from outside, so it is not even read as Markdown. -->
      <span class="request">{{ message.content }}</span>
      <ClockTime :at="message.created_at" />
      <ChevronDown class="chevron" :size="16" />
    </summary>
    <EventDetails v-if="isOpen" class="details" :event-id @shown="keepInView" />
  </details>
</template>

<style scoped>
.event-notice {
  margin-block: 1rem 0.25rem;
  border: 1px solid var(--line);
  border-radius: var(--radius);
  font-size: var(--medium);
}

summary {
  display: grid;
  grid-template-columns: auto 1fr auto auto;
  align-items: baseline;
  gap: 0.375rem 0.625rem;
  padding: 0.5rem 0.625rem;
  border-radius: calc(var(--radius) - 1px);
  background: var(--panel);
  cursor: pointer;
  scroll-margin: 0.75rem;
}

summary::-webkit-details-marker {
  display: none;
}

.request {
  display: -webkit-box;
  overflow: hidden;
  white-space: pre-wrap;
  -webkit-box-orient: vertical;
  -webkit-line-clamp: 2;
}

.details {
  padding: 0.75rem;
}

.chevron {
  align-self: start;
  height: 1lh;
  color: var(--muted);
}

[open] summary {
  border-bottom: 1px solid var(--line);
  border-radius: calc(var(--radius) - 1px) calc(var(--radius) - 1px) 0 0;
}

[open] .request {
  -webkit-line-clamp: none;
}

[open] .chevron {
  rotate: 180deg;
}

@media (width < 30rem) {
  summary {
    grid-template-columns: 1fr auto auto;
  }

  .request {
    grid-area: 2 / 1 / auto / -1;
  }
}
</style>
