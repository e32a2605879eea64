<script setup lang="ts">
import { formatMoment, formatRelative } from './format'
import { useClock } from './useClock'

defineProps<{ at: string }>()
const now = useClock()
</script>

<template>
  <time :datetime="at" :title="formatMoment(at)">{{ formatRelative(at, now) }}</time>
</template>
