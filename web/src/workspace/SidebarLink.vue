<script setup lang="ts">
import type { Component } from 'vue'
import UnreadCount from '@/ui/UnreadCount.vue'
import { useWorkspace } from './useWorkspace'

const { unread = 0 } = defineProps<{ to: string; icon: Component; unread?: number }>()
const { showsSidebar } = useWorkspace()
</script>

<template>
  <RouterLink :to :class="{ unread }" @click="showsSidebar = false">
    <component :is="icon" :size="16" />
    <span class="label truncated"><slot /></span>
    <UnreadCount :count="unread" />
  </RouterLink>
</template>

<style scoped>
a {
  display: flex;
  align-items: center;
  gap: 0.625rem;
  height: var(--control-height);
  padding-inline: 0.625rem;
  border-radius: var(--radius);
  color: var(--muted);
  font-size: var(--medium);
  text-decoration: none;
}

a:hover {
  background: var(--hover);
}

a[aria-current] {
  background: var(--accent-soft);
  color: var(--accent);
  font-weight: 550;
}

.unread {
  color: var(--text);
  font-weight: 600;
}

.label {
  flex: 1;
}
</style>
