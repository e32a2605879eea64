<script setup lang="ts">
import { Check, Copy } from '@lucide/vue'
import { useClipboard } from '@vueuse/core'

defineProps<{ label: string; code: string }>()
// A hub on a home network is often plain HTTP, where browsers have no Clipboard API.
const { copy, copied } = useClipboard({ legacy: true })
</script>

<template>
  <figure :aria-label="label">
    <figcaption>
      {{ label }}
      <button class="link-button" @click="copy(code)">
        <component :is="copied ? Check : Copy" :size="13" /> {{ copied ? 'Copied' : 'Copy' }}
      </button>
    </figcaption>
    <pre tabindex="0">{{ code }}</pre>
  </figure>
</template>

<style scoped>
figure {
  min-width: 0;
  border: 1px solid var(--line);
  border-radius: var(--radius);
  background: var(--panel);
}

figcaption {
  display: flex;
  justify-content: space-between;
  gap: 1rem;
  padding: 0.4375rem 0.75rem;
  border-bottom: 1px solid var(--line);
  color: var(--muted);
  font-size: var(--small);
  font-weight: 500;
}

pre {
  max-height: 20rem;
  overflow-y: auto;
  padding: 0.625rem 0.75rem;
  white-space: pre-wrap;
}
</style>
