<script setup lang="ts">
import { computed, watch } from 'vue'
import { answer, api } from '@/api/client'
import { useResource } from '@/api/useResource'
import CodeBox from '@/ui/CodeBox.vue'
import FactList from '@/ui/FactList.vue'
import { formatKeyword, formatMoment } from '@/ui/format'
import LoadState from '@/ui/LoadState.vue'
import { DECIDERS } from './deciders'

const { eventId } = defineProps<{ eventId: number }>()
const emit = defineEmits<{ shown: [] }>()

const event = useResource(() => answer(api.GET('/events/{id}', { params: { path: { id: eventId } } })))
watch(
  () => event.data,
  () => emit('shown'),
  { flush: 'post' },
)

const facts = computed(() => {
  if (!event.data) return {}
  const { id, type, status, sender, received_at, decided_by, reason, session_key, profile } = event.data
  return {
    Event: `${id} · ${type}`,
    Status: formatKeyword(status),
    Sender: sender,
    Received: formatMoment(received_at),
    'Decided by': decided_by && DECIDERS[decided_by],
    Reason: reason,
    'Session key': session_key,
    'Routed to': profile,
  }
})
</script>

<template>
  <div v-if="event.data" class="stack">
    <FactList :facts />
    <CodeBox label="Payload" :code="JSON.stringify(event.data.payload, null, 2)" />
  </div>
  <LoadState v-else :error="event.error" @retry="event.refresh" />
</template>
