<script setup lang="ts">
import { LoaderCircle } from '@lucide/vue'
import ErrorText from './ErrorText.vue'

defineProps<{ error?: string }>()
defineEmits<{ retry: [] }>()
</script>

<template>
  <div class="load-state">
    <template v-if="error">
      <ErrorText :error />
      <button class="button" @click="$emit('retry')">Try again</button>
    </template>
    <span v-else class="loading" role="status" aria-label="Loading"><LoaderCircle :size="20" /></span>
  </div>
</template>

<style scoped>
.load-state {
  display: grid;
  justify-items: center;
  gap: 0.75rem;
  padding: 1rem;
}

/* It appears late, so that a quick answer does not flash it. */
.loading {
  color: var(--muted);
  animation:
    appear 0.2s 0.25s backwards,
    spin 1s linear infinite;
}

@keyframes spin {
  to {
    rotate: 1turn;
  }
}
</style>
