<script setup lang="ts">
import { Check } from '@lucide/vue'
import { defineAsyncComponent } from 'vue'
import { pending } from './confirm'
import { toast } from './toast'

const FormDialog = defineAsyncComponent(() => import('./FormDialog.vue'))
</script>

<template>
  <FormDialog
    v-if="pending"
    :title="pending.title"
    :submit-label="pending.label"
    :work="pending.work"
    danger
    @close="pending = undefined"
  >
    <p class="muted">{{ pending.text }}</p>
  </FormDialog>
  <div role="status" aria-live="polite">
    <p v-if="toast" class="toast"><Check :size="15" /> {{ toast }}</p>
  </div>
</template>

<style scoped>
.toast {
  position: fixed;
  z-index: 30;
  bottom: 6rem;
  left: 50%;
  display: flex;
  align-items: center;
  gap: 0.5rem;
  width: max-content;
  max-width: 90vw;
  padding: 0.5rem 0.875rem;
  border-radius: var(--radius);
  background: var(--text);
  box-shadow: var(--shadow-high);
  color: var(--page);
  font-size: var(--medium);
  translate: -50%;
}
</style>
