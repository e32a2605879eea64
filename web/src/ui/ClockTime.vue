<script setup lang="ts">
import { formatClock, formatMoment } from './format'

defineProps<{ at: string | number }>()
</script>

<template>
  <time :datetime="new Date(at).toISOString()" :title="formatMoment(at)">{{ formatClock(at) }}</time>
</template>

<style scoped>
time {
  color: var(--muted);
  font-size: var(--tiny);
  white-space: nowrap;
}
</style>
