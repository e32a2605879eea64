<script setup lang="ts">
import { ArrowUp, Paperclip, Reply, X } from '@lucide/vue'
import { useFileDialog, useLocalStorage, useTextareaAutosize, whenever } from '@vueuse/core'
import { computed, onMounted, shallowRef, useId, useTemplateRef } from 'vue'
import { useWorkspace } from '@/workspace/useWorkspace'
import { plainText } from '../markdown/render'
import { useConversation } from '../useConversation'
import type { Draft } from '../useOutbox'
import { keyOf } from '../views'
import { isSendKey, isTouch } from './keys'
import MentionList from './MentionList.vue'
import PickedFiles from './PickedFiles.vue'
import { useMentions } from './useMentions'

defineProps<{ placeholder: string }>()
const emit = defineEmits<{ send: [draft: Draft]; editLast: [] }>()
const { me, roster } = useWorkspace()
const { view, quoted, editedId } = useConversation()

const text = useLocalStorage(`synapse.draft.${me.name}.${keyOf(view)}`, '', { writeDefaults: false })
const files = shallowRef<File[]>([])
const canSend = computed(() => text.value.trim() !== '' || files.value.length > 0)

const field = useTemplateRef('field')
useTextareaAutosize({ element: field, input: text })
const mentions = useMentions(field, () => roster.names.filter((name) => name !== me.name))
const listId = useId()

const focus = (): void => field.value?.focus()
onMounted(() => isTouch() || focus())
whenever(quoted, focus)
whenever(() => !editedId.value && !isTouch(), focus)

const picker = useFileDialog({ reset: true })
picker.onChange((picked) => attach(picked ?? []))

function attach(added: Iterable<File>): void {
  files.value = [...files.value, ...added]
}

function send(): void {
  if (!canSend.value) return
  emit('send', { content: text.value.trimEnd(), files: files.value, replyToId: quoted.value?.id })
  text.value = ''
  files.value = []
  quoted.value = undefined
  focus()
}

function onKey(event: KeyboardEvent): void {
  if (mentions.takes(event)) return event.preventDefault()
  if (isSendKey(event)) send()
  else if (event.key === 'ArrowUp' && !text.value) emit('editLast')
  else if (event.key === 'Escape') quoted.value = undefined
  else return
  event.preventDefault()
}

function onPaste(event: ClipboardEvent): void {
  const pasted = event.clipboardData
  // An office program copies a picture of the text beside the text.
  if (!pasted?.files.length || (pasted.types.includes('text/html') && pasted.getData('text/plain'))) return
  event.preventDefault()
  attach(pasted.files)
}

defineExpose({ attach })
</script>

<template>
  <form @submit.prevent="send">
    <MentionList
      v-if="mentions.offer"
      :id="listId"
      :names="mentions.offer.names"
      :active="mentions.active"
      @pick="mentions.accept"
    />
    <div v-if="quoted" class="quoted muted">
      <Reply :size="15" />
      <span class="truncated"
        ><b>Reply to {{ quoted.sender }}</b> {{ plainText(quoted.content.slice(0, 300)) }}</span
      >
      <button type="button" class="icon-button" aria-label="Cancel the reply" @click="quoted = undefined">
        <X :size="15" />
      </button>
    </div>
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
        aria-autocomplete="list"
        :aria-controls="mentions.offer && listId"
        :aria-activedescendant="mentions.offer && `${listId}-${mentions.active}`"
        :placeholder
        @keydown="onKey"
        @paste="onPaste"
      />
      <button class="icon-button primary" aria-label="Send" :disabled="!canSend"><ArrowUp :size="18" /></button>
    </div>
  </form>
</template>

<style scoped>
form {
  position: relative;
  padding: 0.4375rem;
  border: 1px solid var(--line-strong);
  border-radius: var(--radius-large);
  background: var(--raised);
  box-shadow: var(--shadow);
}

form:has(textarea:focus) {
  border-color: var(--accent);
}

.quoted {
  display: flex;
  align-items: center;
  gap: 0.5rem;
  margin-bottom: 0.375rem;
  padding-left: 0.625rem;
  border-radius: var(--radius);
  background: var(--hover);
  font-size: var(--small);
}

.quoted span {
  flex: 1;
}

b {
  color: var(--text);
  font-weight: 600;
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

textarea::placeholder {
  white-space: nowrap;
}
</style>
