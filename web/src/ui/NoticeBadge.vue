<script setup lang="ts">
import type { Component } from 'vue'

/** Says where a line of a transcript comes from, when no one in the chat wrote it. */
defineProps<{ icon: Component }>()
</script>

<template>
  <span class="badge"
    ><component :is="icon" :size="12" /> <span class="truncated"><slot /></span
  ></span>
</template>

<style scoped>
.badge {
  display: flex;
  flex: none;
  align-items: baseline;
  justify-self: start;
  gap: 0.25rem;
  max-width: 10rem;
  padding: 0.0625rem 0.5rem 0.0625rem 0.375rem;
  border-radius: 1rem;
  background: var(--accent-soft);
  color: var(--accent);
  font-size: var(--tiny);
  font-weight: 600;
}

svg {
  align-self: center;
}
</style>
