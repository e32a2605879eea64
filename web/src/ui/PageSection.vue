<script setup lang="ts">
defineProps<{ title: string; lead?: string }>()
</script>

<template>
  <section class="stack" :aria-label="title">
    <div class="heading">
      <h2>{{ title }}</h2>
      <div class="cluster"><slot name="actions" /></div>
      <p v-if="lead" class="muted">{{ lead }}</p>
    </div>
    <slot />
  </section>
</template>

<style scoped>
.heading {
  display: grid;
  grid-template-columns: 1fr auto;
  align-items: center;
  gap: 0.125rem 1rem;
}

h2 {
  font-size: 1.0625rem;
}

p {
  grid-column: 1 / -1;
  max-width: 36rem;
  font-size: var(--medium);
}
</style>
