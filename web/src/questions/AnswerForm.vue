<script setup lang="ts">
import { ref } from 'vue'
import { answer, api } from '@/api/client'
import type { Message } from '@/api/types'
import { useAction } from '@/api/useAction'
import ErrorText from '@/ui/ErrorText.vue'
import RelativeTime from '@/ui/RelativeTime.vue'
import { useWorkspace } from '@/workspace/useWorkspace'

const { question } = defineProps<{ question: Message }>()
const { feed } = useWorkspace()
const { options, expires_at } = question.metadata as { options?: string[]; expires_at?: string }

const content = ref('')
// It needs no outbox and no key: the hub takes one answer only.
const send = useAction(async () => {
  const sent = await answer(api.POST('/chat/send', { body: { content: content.value, reply_to_id: question.id } }))
  await Promise.all([feed.message.trigger(sent), feed.question.trigger(question.id)])
})
</script>

<template>
  <form class="cluster" aria-label="Answer" @submit.prevent="send.run">
    <button
      v-for="option in options"
      :key="option"
      class="button option"
      :disabled="send.busy"
      @click="content = option"
    >
      {{ option }}
    </button>
    <template v-if="!options">
      <input v-model="content" class="input" aria-label="Your answer" placeholder="Your answer" required />
      <button class="button primary" :disabled="send.busy">Answer</button>
    </template>
    <small v-if="expires_at" class="muted">Expires <RelativeTime :at="expires_at" /></small>
    <ErrorText :error="send.error" />
  </form>
</template>

<style scoped>
.option {
  max-width: 100%;
  height: auto;
  min-height: var(--control-height);
  border-color: var(--accent);
  color: var(--accent);
  white-space: normal;
}

input {
  flex: 1;
  min-width: 8rem;
  max-width: 24rem;
  min-height: var(--control-height);
  padding-block: 0;
}
</style>
