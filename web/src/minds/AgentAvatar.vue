<script setup lang="ts">
import type { Liveness } from '@/api/types'
import NameAvatar from '@/ui/NameAvatar.vue'
import StatusDot from './StatusDot.vue'

defineProps<{ name: string; status: Liveness }>()
</script>

<template>
  <span class="agent-avatar">
    <NameAvatar :name agent />
    <StatusDot class="status" :status role="img" :aria-label="status" />
  </span>
</template>

<style scoped>
.agent-avatar {
  position: relative;
  flex: none;
}

.status {
  position: absolute;
  right: -0.1875rem;
  bottom: -0.125rem;
  box-shadow: 0 0 0 2px var(--panel);
}

.status.offline {
  background: var(--panel);
}
</style>
