<script setup lang="ts">
import { ArrowUp, Paperclip } from '@lucide/vue'
import { useFileDialog, useMediaQuery, useSessionStorage, useTextareaAutosize } from '@vueuse/core'
import { computed, onMounted, shallowRef, useTemplateRef } from 'vue'
import PickedFiles from './PickedFiles.vue'

const props = defineProps<{ draftKey: string; placeholder: string }>()
const emit = defineEmits<{ send: [content: string, files: File[]] }>()

const text = useSessionStorage(props.draftKey, '', { writeDefaults: false })
const files = shallowRef<File[]>([])
const canSend = computed(() => text.value.trim() !== '' || files.value.length > 0)

const field = useTemplateRef('field')
useTextareaAutosize({ element: field, input: text })

// A keyboard on a screen has no Shift+Enter, and should not spring up unasked.
const isTouch = useMediaQuery('(pointer: coarse)')
onMounted(() => isTouch.value || field.value?.focus())

const picker = useFileDialog({ reset: true })
picker.onChange((picked) => (files.value = [...files.value, ...(picked ?? [])]))

function send(): void {
  if (!canSend.value) return
  emit('send', text.value.trimEnd(), files.value)
  text.value = ''
  files.value = []
  field.value?.focus()
}

function onEnter(event: KeyboardEvent): void {
  if (event.isComposing || isTouch.value) return
  event.preventDefault()
  send()
}
</script>

<template>
  <form @submit.prevent="send">
    <PickedFiles v-if="files.length" v-model="files" />
    <div class="line">
      <button type="button" class="icon-button" aria-label="Attach files" title="Attach files" @click="picker.open()">
        <Paperclip :size="18" />
      </button>
      <textarea
        ref="field"
        v-model="text"
        rows="1"
        dir="auto"
        aria-label="Message"
        :placeholder
        @keydown.enter.exact="onEnter"
      />
      <button class="icon-button primary" aria-label="Send" :disabled="!canSend"><ArrowUp :size="18" /></button>
    </div>
  </form>
</template>

<style scoped>
form {
  padding: 0.4375rem;
  border: 1px solid var(--line-strong);
  border-radius: var(--radius-large);
  background: var(--raised);
  box-shadow: var(--shadow);
}

form:has(textarea:focus) {
  border-color: var(--accent);
}

.line {
  display: flex;
  align-items: end;
  gap: 0.375rem;
}

textarea {
  flex: 1;
  min-width: 0;
  max-height: 35dvh;
  padding: calc((var(--control-height) - 1lh) / 2) 0;
  border: 0;
  outline: 0;
  background: none;
  resize: none;
  scrollbar-width: none;
}
</style>
