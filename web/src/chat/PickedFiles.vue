<script setup lang="ts">
import { X } from '@lucide/vue'
import { formatSize } from '@/ui/format'

const files = defineModel<File[]>({ required: true })
</script>

<template>
  <ul aria-label="Files to send">
    <li v-for="(file, index) in files" :key="index">
      <span class="truncated">{{ file.name }}</span>
      <small>{{ formatSize(file.size) }}</small>
      <button
        type="button"
        class="icon-button"
        :aria-label="`Remove ${file.name}`"
        @click="files = files.toSpliced(index, 1)"
      >
        <X :size="14" />
      </button>
    </li>
  </ul>
</template>

<style scoped>
ul {
  display: flex;
  flex-wrap: wrap;
  gap: 0.375rem;
  max-height: 20dvh;
  overflow-y: auto;
  padding: 0 0 0.375rem;
}

li {
  --control-height: 1.875rem;

  display: flex;
  align-items: center;
  gap: 0.375rem;
  max-width: 16rem;
  padding-left: 0.625rem;
  border-radius: var(--radius);
  background: var(--hover);
  font-size: var(--small);
}

small {
  color: var(--muted);
  font-size: var(--tiny);
  white-space: nowrap;
}
</style>
