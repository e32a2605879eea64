<script setup lang="ts">
import { useAction } from '@/api/useAction'
import ErrorText from './ErrorText.vue'
import ModalDialog from './ModalDialog.vue'

/** It closes once `work` has succeeded, and shows why if it fails. */
const { work } = defineProps<{ title: string; submitLabel: string; danger?: boolean; work: () => Promise<unknown> }>()
const emit = defineEmits<{ close: [] }>()

const submit = useAction(async () => {
  await work()
  emit('close')
})
</script>

<template>
  <ModalDialog :title @close="$emit('close')">
    <form class="stack" @submit.prevent="submit.run">
      <slot />
      <ErrorText :error="submit.error" />
      <div class="cluster end">
        <button type="button" class="button" @click="$emit('close')">Cancel</button>
        <button class="button primary" :class="{ danger }" :disabled="submit.busy">{{ submitLabel }}</button>
      </div>
    </form>
  </ModalDialog>
</template>
