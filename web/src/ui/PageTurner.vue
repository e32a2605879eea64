<script setup lang="ts">
import { ChevronLeft, ChevronRight } from '@lucide/vue'

/** Moves through a list that is newest first, one page at a time. */
defineProps<{ size: number; hasMore: boolean }>()
const offset = defineModel<number>({ required: true })
</script>

<template>
  <div v-if="offset || hasMore" class="cluster end">
    <button class="button" :disabled="!offset" @click="offset -= size"><ChevronLeft :size="15" /> Newer</button>
    <button class="button" :disabled="!hasMore" @click="offset += size">Older <ChevronRight :size="15" /></button>
  </div>
</template>
