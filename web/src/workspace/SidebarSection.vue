<script setup lang="ts">
defineProps<{ title: string }>()
</script>

<template>
  <section :aria-label="title">
    <h2 class="muted">{{ title }}</h2>
    <slot />
  </section>
</template>

<style scoped>
section {
  margin-top: 1.25rem;
}

h2 {
  padding: 0 0.625rem 0.25rem;
  font-size: var(--tiny);
}
</style>
