<script setup lang="ts">
import { useResizeObserver } from '@vueuse/core'
import { useTemplateRef, watch } from 'vue'
import { useRoute } from 'vue-router'

defineProps<{ label: string; tabs: { to: string; name: string }[] }>()
const bar = useTemplateRef('bar')
const route = useRoute()

const showCurrent = () =>
  bar.value?.querySelector('[aria-current]')?.scrollIntoView({ inline: 'center', block: 'nearest' })
useResizeObserver(bar, showCurrent)
watch(() => route.path, showCurrent, { flush: 'post' })
</script>

<template>
  <nav ref="bar" :aria-label="label">
    <RouterLink v-for="{ to, name } in tabs" :key="to" :to>{{ name }}</RouterLink>
  </nav>
</template>

<style scoped>
nav {
  display: flex;
  flex: none;
  overflow-x: auto;
  padding-left: calc(max(0px, (100% - var(--column)) / 2) + var(--gutter) - 0.5rem);
  box-shadow: inset 0 -1px var(--line);
  scrollbar-width: none;
}

a {
  padding: 0.625rem 0.5rem;
  color: var(--muted);
  font-size: var(--medium);
  font-weight: 500;
  outline-offset: -2px;
  text-decoration: none;
  white-space: nowrap;
}

a:hover {
  color: var(--text);
}

a[aria-current] {
  background: linear-gradient(var(--accent) 0 0) bottom / calc(100% - 1rem) 2px no-repeat;
  color: var(--text);
}
</style>
