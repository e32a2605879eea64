<script setup lang="ts">
import { type Component, computed } from 'vue'
import { useRoute } from 'vue-router'
import UnreadCount from '@/ui/UnreadCount.vue'
import { useWorkspace } from './useWorkspace'

const { to, unread = 0 } = defineProps<{ to: string; icon?: Component; unread?: number }>()
const { showsSidebar } = useWorkspace()
const route = useRoute()
const current = computed(() => route.path === to || route.meta.under === to)
</script>

<template>
  <RouterLink :to :class="{ unread, current }" @click="showsSidebar = false">
    <slot name="icon"><component :is="icon" :size="16" /></slot>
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

a.current {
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
