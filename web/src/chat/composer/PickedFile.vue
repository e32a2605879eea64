<script setup lang="ts">
import { FileText, X } from '@lucide/vue'
import { useObjectUrl } from '@vueuse/core'
import { formatSize } from '@/ui/format'
import { previewKind } from '../files/preview'

const { file } = defineProps<{ file: File }>()
defineEmits<{ remove: [] }>()
const thumbnail = useObjectUrl(() => (previewKind(file.type, file.size) === 'image' ? file : undefined))
</script>

<template>
  <li>
    <img v-if="thumbnail" :src="thumbnail" alt="" />
    <FileText v-else class="muted" :size="18" />
    <span class="truncated">{{ file.name }}</span>
    <small class="muted">{{ formatSize(file.size) }}</small>
    <button type="button" class="icon-button" :aria-label="`Remove ${file.name}`" @click="$emit('remove')">
      <X :size="14" />
    </button>
  </li>
</template>

<style scoped>
li {
  display: flex;
  align-items: center;
  gap: 0.5rem;
  max-width: 18rem;
  height: 2.75rem;
  padding-inline: 0.375rem 0.125rem;
  border-radius: var(--radius);
  background: var(--hover);
  font-size: var(--small);
}

img {
  width: 2rem;
  height: 2rem;
  border-radius: 0.25rem;
  object-fit: cover;
}

small {
  font-size: var(--tiny);
  white-space: nowrap;
}
</style>
