<script setup lang="ts">
import { computed, watch } from 'vue'
import { answer, api } from '@/api/client'
import type { HubEvent } from '@/api/types'
import { useResource } from '@/api/useResource'
import CodeBox from '@/ui/CodeBox.vue'
import { formatMoment } from '@/ui/format'
import LoadState from '@/ui/LoadState.vue'

const { eventId } = defineProps<{ eventId: number }>()
const emit = defineEmits<{ shown: [] }>()

const event = useResource(() => answer(api.GET('/events/{id}', { params: { path: { id: eventId } } })))
watch(
  () => event.data,
  () => emit('shown'),
  { flush: 'post' },
)

const DECIDERS: Record<NonNullable<HubEvent['decided_by']>, string> = {
  rule: 'A routing rule',
  built_in: "The source's defaults",
}

const facts = computed(() => {
  if (!event.data) return []
  const { id, type, received_at, decided_by, reason, session_key, profile } = event.data
  return Object.entries({
    Event: `#${id} · ${type}`,
    Received: formatMoment(received_at),
    'Decided by': decided_by && DECIDERS[decided_by],
    Reason: reason,
    'Session key': session_key,
    'Routed to': profile,
  }).filter(([, value]) => value)
})
</script>

<template>
  <div v-if="event.data" class="event-details">
    <dl>
      <template v-for="[name, value] in facts" :key="name">
        <dt>{{ name }}</dt>
        <dd>{{ value }}</dd>
      </template>
    </dl>
    <CodeBox label="Payload" :code="JSON.stringify(event.data.payload, null, 2)" />
  </div>
  <LoadState v-else :error="event.error" @retry="event.refresh" />
</template>

<style scoped>
.event-details {
  display: grid;
  gap: 0.75rem;
  padding: 0.75rem;
}

dl {
  display: grid;
  grid-template-columns: max-content 1fr;
  gap: 0.25rem 1.25rem;
  font-size: var(--small);
}

dt {
  color: var(--muted);
}
</style>
