<script setup lang="ts">
import type { Component } from 'vue'

defineProps<{ icon: Component; title: string }>()
</script>

<template>
  <div class="empty">
    <span class="emblem"><component :is="icon" :size="22" /></span>
    <h2>{{ title }}</h2>
    <p><slot /></p>
  </div>
</template>

<style scoped>
.empty {
  display: grid;
  justify-items: center;
  gap: 0.25rem;
  padding: 3rem 1rem;
  text-align: center;
}

.emblem {
  margin-bottom: 0.625rem;
  padding: 0.875rem;
  border-radius: 50%;
  background: var(--accent-soft);
  color: var(--accent);
}

h2 {
  font-size: 1.0625rem;
}

p {
  max-width: 22rem;
  color: var(--muted);
  text-wrap: balance;
}
</style>
