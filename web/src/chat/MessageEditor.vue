<script setup lang="ts">
import { useTextareaAutosize } from '@vueuse/core'
import { onMounted, ref, useTemplateRef } from 'vue'
import { answer, api } from '@/api/client'
import type { Message } from '@/api/types'
import { useAction } from '@/api/useAction'
import ErrorText from '@/ui/ErrorText.vue'
import { useWorkspace } from '@/workspace/useWorkspace'
import { isSendKey } from './composer/keys'

const { message } = defineProps<{ message: Message }>()
const emit = defineEmits<{ close: [] }>()
const { feed } = useWorkspace()

const content = ref(message.content)
const field = useTemplateRef('field')
useTextareaAutosize({ element: field, input: content })
onMounted(() => field.value?.focus())

const save = useAction(async () => {
  // Any edit makes the message unread again, so none is made without need.
  if (content.value !== message.content) {
    const params = { path: { id: message.id } }
    await feed.message.trigger(
      await answer(api.PATCH('/chat/messages/{id}', { params, body: { content: content.value } })),
    )
  }
  emit('close')
})

function onKey(event: KeyboardEvent): void {
  if (!isSendKey(event)) return
  event.preventDefault()
  void save.run()
}
</script>

<template>
  <form class="stack" @submit.prevent="save.run" @keydown.esc="$emit('close')">
    <textarea
      ref="field"
      v-model="content"
      class="input"
      rows="1"
      dir="auto"
      aria-label="Edited text"
      @keydown="onKey"
    />
    <ErrorText :error="save.error" />
    <div class="cluster">
      <button class="button primary" :disabled="save.busy">Save</button>
      <button type="button" class="button" @click="$emit('close')">Cancel</button>
      <small class="muted">Its readers will get it again.</small>
    </div>
  </form>
</template>

<style scoped>
form {
  gap: 0.5rem;
  margin-block: 0.25rem;
}

textarea {
  max-height: 40dvh;
  resize: none;
  scrollbar-width: none;
}
</style>
