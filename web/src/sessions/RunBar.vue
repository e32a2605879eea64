<script setup lang="ts">
import { RotateCw, Square } from '@lucide/vue'
import { computed } from 'vue'
import { api } from '@/api/client'
import type { Schemas } from '@/api/types'
import ActionButton from '@/ui/ActionButton.vue'

/** How the session's last run stands, unless it is simply done, and what can be done about it. */
const { session } = defineProps<{ session: Schemas['Session'] }>()
const emit = defineEmits<{ changed: [] }>()

const status = computed(() => (session.running ? 'running' : (session.last_run?.status ?? 'done')))
const text = computed(
  () =>
    ({
      queued: `Waiting for ${session.profile} to start…`,
      running: `${session.profile} is working…`,
      failed: `The run failed: ${session.last_run?.error}`,
      stopped: 'The run was stopped.',
      done: '',
    })[status.value],
)

const ask = (route: '/sessions/{id}/stop' | '/sessions/{id}/retry') =>
  api.POST(route, { params: { path: { id: session.id } } }).finally(() => emit('changed'))
</script>

<template>
  <div v-if="text" class="run cluster" :class="status">
    <p role="status">{{ text }}</p>
    <ActionButton v-if="status === 'queued' || status === 'running'" :work="() => ask('/sessions/{id}/stop')">
      <Square :size="11" fill="currentColor" /> Stop
    </ActionButton>
    <ActionButton v-else :work="() => ask('/sessions/{id}/retry')"><RotateCw :size="14" /> Retry</ActionButton>
  </div>
</template>

<style scoped>
.run {
  margin-bottom: 0.5rem;
  padding: 0.375rem 0.4375rem 0.375rem 0.875rem;
  border-radius: var(--radius-large);
  background: var(--panel);
  color: var(--muted);
  font-size: var(--medium);
}

.failed {
  background: var(--danger-soft);
  color: var(--danger);
}

p {
  flex: 1;
}
</style>
