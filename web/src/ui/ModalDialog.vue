<script setup lang="ts">
import { X } from '@lucide/vue'
import { DialogClose, DialogContent, DialogOverlay, DialogPortal, DialogRoot, DialogTitle } from 'reka-ui'

/** It is open for as long as it is mounted. */
defineProps<{ title: string; wide?: boolean }>()
defineEmits<{ close: [] }>()
</script>

<template>
  <DialogRoot open @update:open="$emit('close')">
    <DialogPortal>
      <DialogOverlay class="overlay">
        <DialogContent class="dialog" :class="{ wide }" :aria-describedby="undefined">
          <DialogTitle class="dialog-title">{{ title }}</DialogTitle>
          <slot />
          <!-- Last, so that the first field gets the focus. -->
          <DialogClose class="icon-button dialog-close" aria-label="Close"><X :size="18" /></DialogClose>
        </DialogContent>
      </DialogOverlay>
    </DialogPortal>
  </DialogRoot>
</template>

<style>
.overlay {
  position: fixed;
  z-index: 10;
  inset: 0;
  display: grid;
  place-items: start center;
  overflow-y: auto;
  padding: min(12dvh, 10vw) var(--gutter) var(--gutter);
  background: light-dark(#1b212659, #000000a6);
  animation: appear 0.12s;
}

.dialog {
  position: relative;
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 1rem;
  width: min(100%, 30rem);
  padding: clamp(1rem, 4vw, 1.5rem);
  border: 1px solid var(--line);
  border-radius: var(--radius-large);
  outline: 0;
  background: var(--raised);
  box-shadow: var(--shadow-high);

  &.wide {
    width: min(100%, 46rem);
  }
}

.dialog-title {
  padding-right: 2rem;
  font-size: 1.125rem;
  line-height: 1.35;
}

.dialog-close {
  position: absolute;
  top: clamp(0.5rem, 3vw, 1.125rem);
  right: clamp(0.5rem, 3vw, 1rem);
}
</style>
