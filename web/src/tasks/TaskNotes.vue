<script setup lang="ts">
import { ref } from 'vue'
import { api } from '@/api/client'
import type { Schemas } from '@/api/types'
import { useAction } from '@/api/useAction'
import ErrorText from '@/ui/ErrorText.vue'
import { formatKeyword } from '@/ui/format'
import PageSection from '@/ui/PageSection.vue'
import RelativeTime from '@/ui/RelativeTime.vue'
import StatusPill from '@/ui/StatusPill.vue'

const { id } = defineProps<{ id: string; notes: Schemas['Note'][] }>()
const emit = defineEmits<{ added: [] }>()
const text = ref('')

const add = useAction(async () => {
  await api.POST('/tasks/{task_id}/notes', { params: { path: { task_id: id } }, body: { text: text.value } })
  text.value = ''
  emit('added')
})
</script>

<template>
  <PageSection title="Notes">
    <div v-for="(note, index) in notes" :key="index">
      <div class="cluster">
        <b>{{ note.author }}</b>
        <StatusPill v-if="note.kind !== 'note'" :tone="note.kind === 'blocked' ? 'danger' : 'neutral'">{{
          formatKeyword(note.kind)
        }}</StatusPill>
        <small class="muted"><RelativeTime :at="note.posted_at" /></small>
      </div>
      <p>{{ note.text }}</p>
    </div>
    <form @submit.prevent="add.run">
      <input v-model="text" class="input" aria-label="Note" placeholder="Add a note" required />
      <button class="button" :disabled="add.busy">Add</button>
    </form>
    <ErrorText :error="add.error" />
  </PageSection>
</template>

<style scoped>
b {
  font-weight: 600;
}

p {
  white-space: pre-wrap;
}

form {
  display: flex;
  gap: 0.5rem;
}

button {
  height: auto;
}
</style>
