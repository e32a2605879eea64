<script setup lang="ts">
defineProps<{ title: string; note?: string }>()
</script>

<template>
  <section :aria-label="title">
    <h2>{{ title }}</h2>
    <p v-if="note">{{ note }}</p>
    <slot />
  </section>
</template>

<style scoped>
section {
  margin-top: 1.375rem;
}

h2,
p {
  padding: 0 0.625rem 0.375rem;
  color: var(--muted);
  font-size: var(--small);
}
</style>
