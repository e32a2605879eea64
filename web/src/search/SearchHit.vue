<script setup lang="ts">
import { computed } from 'vue'
import type { Message } from '@/api/types'
import { plainText } from '@/chat/markdown/render'
import NameAvatar from '@/ui/NameAvatar.vue'
import RelativeTime from '@/ui/RelativeTime.vue'
import { useWorkspace } from '@/workspace/useWorkspace'
import { excerpt } from './excerpt'

const { message, query } = defineProps<{ message: Message; query: string }>()
const { threads } = useWorkspace()

// A long message is not worth parsing for one line of it.
const text = computed(() => (message.content.length < 5000 ? plainText(message.content) : message.content))
const pieces = computed(() => excerpt(text.value, query))
const thread = computed(() => [...threads.channels, ...threads.sessions].find(({ id }) => id === message.thread_id))
</script>

<template>
  <NameAvatar :name="message.sender" :agent="message.role !== 'human'" small />
  <div class="hit">
    <small class="muted truncated">
      <b>{{ message.sender }}</b> · <RelativeTime :at="message.created_at" />
      <template v-if="thread">· {{ thread.name }}</template>
    </small>
    <p dir="auto">
      <component :is="index % 2 ? 'mark' : 'span'" v-for="(piece, index) in pieces" :key="index">{{ piece }}</component>
    </p>
  </div>
</template>

<style scoped>
.hit {
  display: grid;
  flex: 1;
  grid-template-columns: minmax(0, 1fr);
  padding-block: 0.375rem;
}

b {
  color: var(--text);
  font-weight: 600;
}

mark {
  border-radius: 0.2em;
  background: var(--warning-soft);
  color: var(--warning);
  font-weight: 600;
}
</style>
