<script setup lang="ts">
export type Tone = 'neutral' | 'accent' | 'warning' | 'danger'

const { tone = 'neutral' } = defineProps<{ tone?: Tone }>()
</script>

<template>
  <span class="pill" :data-tone="tone"><slot /></span>
</template>

<style scoped>
.pill {
  display: inline-flex;
  flex: none;
  align-items: center;
  gap: 0.25rem;
  max-width: 100%;
  padding: 0.0625rem 0.5rem;
  border-radius: 1rem;
  background: var(--hover);
  color: var(--muted);
  font-size: var(--tiny);
  font-weight: 550;
  white-space: nowrap;
}

[data-tone='accent'] {
  background: var(--accent-soft);
  color: var(--accent);
}

[data-tone='warning'] {
  background: var(--warning-soft);
  color: var(--warning);
}

[data-tone='danger'] {
  background: var(--danger-soft);
  color: var(--danger);
}
</style>
