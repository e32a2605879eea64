<script setup lang="ts">
import { refThrottled } from '@vueuse/core'
import { computed } from 'vue'
import type { Stream } from '@/live/useStreams'
import ErrorText from '@/ui/ErrorText.vue'
import MarkdownText from './markdown/MarkdownText.vue'
import RowFrame from './RowFrame.vue'

const { stream } = defineProps<{ stream: Stream }>()

// Chunks can come far faster than Markdown is worth drawing.
const text = refThrottled(
  computed(() => stream.text),
  50,
)

const failure = computed(() => {
  if (stream.state === 'lost') return 'The connection broke during this answer, so its end is missing.'
  if (stream.state === 'aborted') return stream.reason ? `Aborted: ${stream.reason}` : 'Aborted'
  return undefined
})
</script>

<template>
  <RowFrame :sender="stream.sender" agent :at="stream.at" :aria-busy="stream.state === 'open'">
    <MarkdownText :text :class="{ broken: failure }" />
    <small v-if="stream.state === 'open'" class="writing">Writing…</small>
    <small v-else-if="stream.state === 'done'">Streamed live, not stored</small>
    <ErrorText :error="failure" />
  </RowFrame>
</template>

<style scoped>
small {
  color: var(--muted);
  font-size: var(--tiny);
}

.broken {
  color: var(--muted);
}

.writing::before {
  display: inline-block;
  width: 0.4375rem;
  height: 0.4375rem;
  margin: 0 0.375rem 0.0625rem 0;
  border-radius: 50%;
  background: var(--accent);
  animation: pulse 0.7s infinite alternate;
  content: '';
}

@keyframes pulse {
  to {
    opacity: 0.25;
  }
}
</style>
