<script setup lang="ts">
import ModalDialog from '@/ui/ModalDialog.vue'

defineProps<{ title: string }>()
defineEmits<{ close: [] }>()
</script>

<template>
  <ModalDialog :title wide @close="$emit('close')">
    <p class="muted">Copy it now: it is shown only this once.</p>
    <slot />
    <div class="cluster end"><button class="button primary" @click="$emit('close')">Done</button></div>
  </ModalDialog>
</template>
