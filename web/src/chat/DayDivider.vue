<script setup lang="ts">
import { formatDay } from '@/ui/format'
import { useClock } from '@/ui/useClock'

defineProps<{ at: number }>()
const now = useClock()
</script>

<template>
  <p class="divider">{{ formatDay(at, now) }}</p>
</template>
