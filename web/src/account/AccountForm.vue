<script setup lang="ts">
import type { Action } from '@/api/useAction'
import BrandMark from '@/ui/BrandMark.vue'
import ErrorText from '@/ui/ErrorText.vue'

defineProps<{ title: string; lead: string; submitLabel: string; action: Action }>()
</script>

<template>
  <main>
    <form @submit.prevent="action.run">
      <BrandMark />
      <hgroup>
        <h1>{{ title }}</h1>
        <p>{{ lead }}</p>
      </hgroup>
      <slot />
      <ErrorText :error="action.error" />
      <button class="button primary" :disabled="action.busy">{{ submitLabel }}</button>
    </form>
    <p class="other"><slot name="other" /></p>
  </main>
</template>

<style scoped>
main {
  display: grid;
  grid-template-columns: minmax(0, 25rem);
  place-content: center;
  gap: 1.25rem;
  min-height: 100%;
  padding: 1rem;
  background: var(--panel);
}

form {
  display: grid;
  gap: 1rem;
  padding: clamp(1.25rem, 5vw, 2rem);
  border: 1px solid var(--line);
  border-radius: var(--radius-large);
  background: var(--page);
  box-shadow: var(--shadow);
}

hgroup {
  margin-block: 0.5rem 0.25rem;
}

h1 {
  font-size: 1.375rem;
}

hgroup p,
.other {
  color: var(--muted);
  font-size: var(--medium);
}

button {
  height: 2.625rem;
  margin-top: 0.375rem;
}

.other {
  text-align: center;
}
</style>
