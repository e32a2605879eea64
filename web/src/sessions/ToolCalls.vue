<script setup lang="ts">
import { ChevronRight } from '@lucide/vue'
import { computed, ref } from 'vue'
import type { Schemas } from '@/api/types'
import CodeBox from '@/ui/CodeBox.vue'
import { counted } from '@/ui/format'

const { calls } = defineProps<{ calls: Schemas['ToolCall'][] }>()
const names = computed(() => [...new Set(calls.map(({ name }) => name))].join(', '))
const isOpen = ref(false)
</script>

<template>
  <details @toggle="isOpen = $event.newState === 'open'">
    <summary class="muted">
      <ChevronRight :size="14" /> <span class="truncated">{{ counted(calls.length, 'tool call') }}: {{ names }}</span>
    </summary>
    <div v-if="isOpen" class="stack">
      <CodeBox
        v-for="(call, index) in calls"
        :key="index"
        :label="call.name"
        :code="`${JSON.stringify(call.arguments)}\n→ ${call.result}`"
      />
    </div>
  </details>
</template>

<style scoped>
details {
  margin: 0.5rem 0 0 calc(var(--avatar-size) + 0.75rem);
}

summary {
  display: flex;
  align-items: center;
  gap: 0.25rem;
  font-size: var(--small);
  line-height: 1.75rem;
  cursor: pointer;
}

summary::-webkit-details-marker {
  display: none;
}

[open] > summary svg {
  rotate: 90deg;
}

.stack {
  gap: 0.5rem;
}
</style>
