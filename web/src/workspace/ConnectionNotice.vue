<script setup lang="ts">
import { WifiOff } from '@lucide/vue'
import { isOutdated, update } from './updates'
import { useWorkspace } from './useWorkspace'

const { connection } = useWorkspace()
</script>

<template>
  <div role="status">
    <p v-if="connection === 'lost'"><WifiOff :size="14" /> No connection to the hub. Reconnecting…</p>
    <p v-else-if="isOutdated">This page is out of date. <button class="link-button" @click="update">Reload</button></p>
  </div>
</template>

<style scoped>
p {
  display: flex;
  align-items: center;
  justify-content: center;
  gap: 0.5rem;
  padding: 0.375rem 1rem;
  background: var(--warning-soft);
  color: var(--warning);
  font-size: var(--small);
}
</style>
