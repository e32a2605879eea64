<script setup lang="ts">
import { useIntervalFn } from '@vueuse/core'
import { ref } from 'vue'
import { formatDay } from '@/ui/format'

defineProps<{ at: number }>()
const now = ref(new Date())
useIntervalFn(() => (now.value = new Date()), 60_000)
</script>

<template>
  <p class="day">{{ formatDay(at, now) }}</p>
</template>

<style scoped>
.day {
  display: flex;
  align-items: center;
  gap: 0.75rem;
  margin-top: 1.25rem;
  color: var(--muted);
  font-size: var(--tiny);
  font-weight: 550;
}

.day::before,
.day::after {
  flex: 1;
  border-top: 1px solid var(--line);
  content: '';
}
</style>
