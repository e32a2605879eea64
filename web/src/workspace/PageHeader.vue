<script setup lang="ts">
import { Menu } from '@lucide/vue'
import { useTitle } from '@vueuse/core'
import { computed } from 'vue'
import UnreadCount from '@/ui/UnreadCount.vue'
import { useWorkspace } from './useWorkspace'

const { title } = defineProps<{ title: string; subtitle?: string }>()
const { showsSidebar, threads, needs } = useWorkspace()

const count = computed(() => threads.unread + (needs.data?.items.length ?? 0))
useTitle(() => `${count.value ? `(${count.value}) ` : ''}${title} · Synapse`, { restoreOnUnmount: false })
</script>

<template>
  <header>
    <button class="icon-button narrow-only" @click="showsSidebar = true">
      <Menu :size="20" role="img" aria-label="Open the menu" />
      <UnreadCount class="count" :count />
    </button>
    <hgroup>
      <h1 class="truncated">{{ title }}</h1>
      <p v-if="subtitle" class="truncated">{{ subtitle }}</p>
    </hgroup>
    <slot />
  </header>
</template>

<style scoped>
header {
  display: flex;
  flex: 0 0 var(--bar-height);
  align-items: center;
  gap: 0.5rem;
  padding-inline: var(--gutter);
  border-bottom: 1px solid var(--line);
}

hgroup {
  flex: 1;
  min-width: 0;
  line-height: 1.3;
}

h1 {
  font-size: 1em;
}

p {
  color: var(--muted);
  font-size: var(--small);
}

.narrow-only {
  position: relative;
  margin-left: -0.25rem;
}

.count {
  position: absolute;
  top: 0;
  right: -0.125rem;
}
</style>
