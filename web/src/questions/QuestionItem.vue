<script setup lang="ts">
import type { Message } from '@/api/types'
import MarkdownText from '@/chat/markdown/MarkdownText.vue'
import ItemRow from '@/ui/ItemRow.vue'
import NameAvatar from '@/ui/NameAvatar.vue'
import RelativeTime from '@/ui/RelativeTime.vue'
import AnswerForm from './AnswerForm.vue'

defineProps<{ question: Message }>()
</script>

<template>
  <ItemRow :name="`${question.sender} asks`" :to="`/messages/${question.id}`">
    <template #icon><NameAvatar :name="question.sender" agent /></template>
    <RelativeTime :at="question.created_at" />
  </ItemRow>
  <div class="stack">
    <MarkdownText class="whole" :text="question.content" />
    <AnswerForm :question />
  </div>
</template>

<style scoped>
.stack {
  gap: 0.625rem;
  padding: 0 0.875rem 0.875rem calc(var(--avatar-size) + 1.625rem);
}
</style>
