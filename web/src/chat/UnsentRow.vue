<script setup lang="ts">
import { useTimeout } from '@vueuse/core'
import ErrorText from '@/ui/ErrorText.vue'
import { useWorkspace } from '@/workspace/useWorkspace'
import MarkdownText from './markdown/MarkdownText.vue'
import RowFrame from './RowFrame.vue'
import type { Unsent } from './useOutbox'

defineProps<{ unsent: Unsent }>()
const { me, outbox } = useWorkspace()

// Most messages are stored at once, and would only flicker here.
const isSlow = useTimeout(250)
</script>

<template>
  <RowFrame v-if="isSlow || unsent.error" class="unsent" :sender="me.name">
    <MarkdownText class="faint" :text="unsent.content" />
    <small v-if="unsent.files.length" class="faint">{{ unsent.files.map(({ name }) => name).join(', ') }}</small>
    <div v-if="unsent.error" class="failure">
      <ErrorText :error="`Not sent. ${unsent.error}`" />
      <button class="link-button" @click="outbox.retry(unsent)">Retry</button>
      <button class="link-button" @click="outbox.discard(unsent)">Discard</button>
    </div>
    <small v-else class="faint">Sending…</small>
  </RowFrame>
</template>

<style scoped>
.faint {
  color: var(--muted);
}

.failure {
  display: flex;
  flex-wrap: wrap;
  gap: 0.125rem 0.875rem;
  font-size: var(--medium);
}
</style>
