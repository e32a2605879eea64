<script setup lang="ts">
import { api } from '@/api/client'
import type { Schemas } from '@/api/types'
import ActionButton from '@/ui/ActionButton.vue'
import ErrorText from '@/ui/ErrorText.vue'
import { useWorkspace } from '@/workspace/useWorkspace'

/** Under an answer that did not reach its service, which would otherwise look sent. */
const { item } = defineProps<{ item: Schemas['OutboxItem'] }>()
const emit = defineEmits<{ retried: [] }>()
const { needs } = useWorkspace()

async function retry(): Promise<void> {
  await api.POST('/outbox/{id}/retry', { params: { path: { id: item.id } } })
  needs.refresh()
  emit('retried')
}
</script>

<template>
  <div class="cluster">
    <ErrorText :error="`Not delivered: ${item.error ?? ''}`" />
    <ActionButton :work="retry">Retry</ActionButton>
  </div>
</template>

<style scoped>
.cluster {
  margin: 0.25rem 0 0 calc(var(--avatar-size) + 0.75rem);
}
</style>
