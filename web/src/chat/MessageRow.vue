<script setup lang="ts">
import { Reply } from '@lucide/vue'
import { computed } from 'vue'
import type { Message } from '@/api/types'
import { useWorkspace } from '@/workspace/useWorkspace'
import DeliveryMark from './DeliveryMark.vue'
import FileAttachment from './FileAttachment.vue'
import MarkdownText from './MarkdownText.vue'
import RowFrame from './RowFrame.vue'

const { message } = defineProps<{ message: Message; continues: boolean; answersPrevious: boolean }>()
const { me } = useWorkspace()

const isMine = computed(() => message.role === 'human' && message.sender === me)
const addressee = computed(() =>
  message.target && !['all', 'people'].includes(message.target) ? message.target : undefined,
)
</script>

<template>
  <RowFrame :sender="message.sender" :agent="message.role !== 'human'" :at="message.created_at" :addressee :continues>
    <p v-if="message.quoted_sender && !answersPrevious" class="quote">
      <Reply :size="13" />
      <span class="truncated"
        ><b>{{ message.quoted_sender }}</b> {{ message.quoted_content }}</span
      >
    </p>
    <MarkdownText v-if="message.content" :text="message.content" />
    <small v-if="message.edited_at">Edited</small>
    <div v-if="message.files.length" class="files">
      <FileAttachment v-for="file in message.files" :key="file.id" :file />
    </div>
    <DeliveryMark v-if="isMine" :message />
  </RowFrame>
</template>

<style scoped>
.quote {
  display: flex;
  align-items: center;
  gap: 0.375rem;
  color: var(--muted);
  font-size: var(--small);
}

b {
  font-weight: 600;
}

small {
  color: var(--muted);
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
