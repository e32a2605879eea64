<script setup lang="ts">
import { computed, ref, useTemplateRef, watch } from 'vue'
import LoadState from '@/ui/LoadState.vue'
import { useWorkspace } from '@/workspace/useWorkspace'
import BottomScroller from './BottomScroller.vue'
import MessageComposer from './MessageComposer.vue'
import OlderMessages from './OlderMessages.vue'
import { readHistory } from './requests'
import { layOut } from './rows'
import TranscriptRow from './TranscriptRow.vue'
import UnsentRow from './UnsentRow.vue'
import { useMarkRead } from './useMarkRead'
import { useTimeline } from './useTimeline'

const { threadId } = defineProps<{ threadId: number; placeholder: string }>()
const { me, feed, streams, outbox, showsSidebar } = useWorkspace()
const scroller = useTemplateRef('scroller')
const isAtEnd = ref(true)

const timeline = useTimeline(threadId, readHistory, feed)
const isHere = (item: { threadId: number }): boolean => item.threadId === threadId
const rows = computed(() => layOut(timeline.messages, streams.value.filter(isHere)))
const unsent = computed(() => outbox.unsent.filter(isHere))

useMarkRead(
  () => timeline.messages,
  () => timeline.isLoaded && isAtEnd.value && !showsSidebar.value,
)
watch(
  () => timeline.messages.at(-1)?.id,
  () => isAtEnd.value && timeline.trim(),
)

function send(content: string, files: File[]): void {
  void outbox.add({ threadId, content, files })
  scroller.value?.scrollToEnd()
}
</script>

<template>
  <BottomScroller ref="scroller" v-model:at-end="isAtEnd">
    <LoadState
      v-if="timeline.error || !timeline.isLoaded"
      :class="{ alone: !rows.length }"
      :error="timeline.error"
      @retry="timeline.retry"
    />
    <div v-if="rows.length || unsent.length" class="rows column" role="log">
      <OlderMessages
        v-if="timeline.hasOlder && !timeline.error"
        :key="timeline.messages[0]?.id"
        @reached="timeline.loadOlder"
      />
      <TranscriptRow v-for="row in rows" :key="row.key" :row />
      <UnsentRow v-for="entry in unsent" :key="entry.key" :unsent="entry" />
    </div>
    <div v-else-if="timeline.isLoaded && !timeline.error" class="alone"><slot name="empty" /></div>
  </BottomScroller>
  <div class="foot column">
    <slot name="notice" />
    <MessageComposer :draft-key="`synapse.draft.${threadId}.${me}`" :placeholder @send="send" />
  </div>
</template>

<style scoped>
.rows {
  margin-bottom: auto;
  padding-bottom: 1.25rem;
}

.alone {
  margin: auto;
}

.foot {
  padding-bottom: min(var(--gutter), 1.25rem);
}
</style>
