<script setup lang="ts">
import { whenever } from '@vueuse/core'
import { answer, api } from '@/api/client'
import type { Message } from '@/api/types'
import { useResource } from '@/api/useResource'
import { formatKeyword } from '@/ui/format'
import StatusPill from '@/ui/StatusPill.vue'
import { useClock } from '@/ui/useClock'
import { useWorkspace } from '@/workspace/useWorkspace'
import AnswerForm from './AnswerForm.vue'

/** Under a question in a transcript: the ways to answer it, or what became of it. */
const { question } = defineProps<{ question: Message }>()
const { feed } = useWorkspace()
const now = useClock()

// Any agent can mark its message as a question. If the hub knows of none, nothing is drawn.
const state = useResource(() => answer(api.GET('/chat/ask/{id}', { params: { path: { id: question.id } } })))
feed.question.on((id) => id === question.id && state.refresh())
feed.connected.on(state.refresh)
whenever(() => now.value > new Date(String(question.metadata.expires_at)), state.refresh)
</script>

<template>
  <div v-if="state.data" class="question">
    <AnswerForm v-if="state.data.status === 'open'" :question />
    <StatusPill v-else-if="state.data.answer" tone="accent"
      ><span class="truncated">Answered by {{ state.data.answer.sender }}</span></StatusPill
    >
    <StatusPill v-else>{{ formatKeyword(state.data.status) }}</StatusPill>
  </div>
</template>

<style scoped>
.question {
  margin-block: 0.25rem;
}
</style>
