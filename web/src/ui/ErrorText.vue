<script setup lang="ts">
import { CircleAlert } from '@lucide/vue'

defineProps<{ error?: string }>()
</script>

<template>
  <p v-if="error" class="error" role="alert">
    <CircleAlert :size="15" />
    <span>{{ error }}</span>
  </p>
</template>

<style scoped>
.error {
  display: flex;
  gap: 0.4375rem;
  color: var(--danger);
  font-size: var(--medium);
}

svg {
  height: 1lh;
}
</style>
