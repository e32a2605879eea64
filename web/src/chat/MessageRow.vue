<script setup lang="ts">
import { computed } from 'vue'
import type { Message } from '@/api/types'
import QuestionState from '@/questions/QuestionState.vue'
import { useWorkspace } from '@/workspace/useWorkspace'
import DeliveryMark from './DeliveryMark.vue'
import FileAttachment from './files/FileAttachment.vue'
import MarkdownText from './markdown/MarkdownText.vue'
import { plainText } from './markdown/render'
import MessageEditor from './MessageEditor.vue'
import MessageTools from './MessageTools.vue'
import RowFrame from './RowFrame.vue'
import { useConversation } from './useConversation'

const { message } = defineProps<{ message: Message; continues: boolean; answersPrevious: boolean }>()
const { me } = useWorkspace()
const { view, editedId } = useConversation()

const isMine = computed(() => message.role === 'human' && message.sender === me.name)
const addressee = computed(() => {
  const goesWithoutSaying = ['all', 'people', ...(view.with ? [view.with, me.name] : [])]
  return message.target && !goesWithoutSaying.includes(message.target) ? message.target : undefined
})
</script>

<template>
  <RowFrame :sender="message.sender" :agent="message.role !== 'human'" :at="message.created_at" :addressee :continues>
    <RouterLink
      v-if="message.quoted_sender && !answersPrevious"
      class="quote truncated"
      :to="`/messages/${message.quoted_id}`"
    >
      <b>{{ message.quoted_sender }}</b> {{ plainText(message.quoted_content ?? '') }}
    </RouterLink>
    <MessageEditor v-if="editedId === message.id" :message @close="editedId = undefined" />
    <MarkdownText v-else-if="message.content" :class="{ whole: message.metadata.question }" :text="message.content" />
    <QuestionState v-if="message.metadata.question" :question="message" />
    <div v-if="message.files.length" class="files">
      <FileAttachment v-for="file in message.files" :key="file.id" :file />
    </div>
    <div v-if="message.edited_at || isMine" class="marks muted">
      <span v-if="message.edited_at">Edited</span>
      <DeliveryMark v-if="isMine" :message />
    </div>
    <template #tools><MessageTools :message :is-mine /></template>
  </RowFrame>
</template>

<style scoped>
.quote {
  margin-block: 0.125rem;
  padding-left: 0.5rem;
  border-left: 2px solid var(--line-strong);
  color: var(--muted);
  font-size: var(--small);
  line-height: 1.5rem;
  text-decoration: none;
}

.quote:hover {
  border-color: var(--accent);
  color: var(--text);
}

b {
  font-weight: 600;
}

.marks {
  display: flex;
  gap: 0.75rem;
  font-size: var(--tiny);
}

.files {
  display: flex;
  flex-wrap: wrap;
  align-items: start;
  gap: 0.5rem;
  margin-block: 0.25rem;
}
</style>
