<script setup lang="ts">
import type { Liveness } from '@/api/types'

defineProps<{ status: Liveness }>()
</script>

<template>
  <span class="dot" :class="status" />
</template>

<style scoped>
.dot {
  flex: none;
  width: 0.5rem;
  height: 0.5rem;
  border-radius: 50%;
}

.online {
  background: var(--good);
}

.idle {
  background: light-dark(#e0a020, var(--warning));
}

.offline {
  border: 1.5px solid var(--muted);
}
</style>
