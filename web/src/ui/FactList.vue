<script setup lang="ts">
import { computed } from 'vue'

/** Names and values. A fact with no value is left out. */
const { facts } = defineProps<{ facts: Record<string, string | null | undefined> }>()
const known = computed(() => Object.entries(facts).filter(([, value]) => value))
</script>

<template>
  <dl v-if="known.length">
    <template v-for="[name, value] in known" :key="name">
      <dt class="muted">{{ name }}</dt>
      <dd>{{ value }}</dd>
    </template>
  </dl>
</template>

<style scoped>
dl {
  display: grid;
  grid-template-columns: max-content 1fr;
  gap: 0.25rem 1.25rem;
  font-size: var(--small);
}

dd {
  white-space: pre-wrap;
}
</style>
