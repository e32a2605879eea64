<script setup lang="ts">
import { useDropZone, whenever } from '@vueuse/core'
import { computed, ref, useTemplateRef } from 'vue'
import { onBeforeRouteLeave, useRoute } from 'vue-router'
import { answer, api } from '@/api/client'
import LoadState from '@/ui/LoadState.vue'
import { useWorkspace } from '@/workspace/useWorkspace'
import BottomScroller from './BottomScroller.vue'
import MessageComposer from './composer/MessageComposer.vue'
import MoreMessages from './MoreMessages.vue'
import { layOut } from './rows'
import TranscriptRow from './TranscriptRow.vue'
import UnsentRow from './UnsentRow.vue'
import { provideConversation } from './useConversation'
import { useMarkRead } from './useMarkRead'
import type { Draft } from './useOutbox'
import { useTimeline } from './useTimeline'
import { type Addressing, belongsIn, keyOf, type View } from './views'

const { view, placeholder = '' } = defineProps<{ view: View; placeholder?: string }>()
const { me, feed, streams, outbox, roster, showsSidebar } = useWorkspace()
const { canWrite, editedId } = provideConversation(view)
const scroller = useTemplateRef('scroller')
const composer = useTemplateRef('composer')

const at = Number(useRoute().query.at) || undefined
const isAtEnd = ref(!at)
const includes = (message: Addressing): boolean => belongsIn(view, message, roster)
const isFollowed = (): boolean => isAtEnd.value && !timeline.hasNewer
const timeline = useTimeline(
  {
    history: (page) => answer(api.GET('/chat/history', { params: { query: { ...view, ...page } } })),
    includes,
    isFollowed,
  },
  feed,
  at,
)

const firstUnread = useMarkRead(
  view,
  () => timeline.messages,
  () => isFollowed() && !showsSidebar.value,
)
const rows = computed(() =>
  layOut(timeline.messages, timeline.hasNewer ? [] : streams.value.filter(includes), firstUnread.value),
)
const unsent = computed(() => outbox.unsent.filter((entry) => keyOf(entry.view) === keyOf(view)))

whenever(
  () => timeline.isLoaded,
  () => at && scroller.value?.reveal(at),
  { flush: 'post' },
)
// A link to a message that is on this page only scrolls.
onBeforeRouteLeave(({ name, params }) => !(name === 'message' && scroller.value?.reveal(Number(params.id))))

async function goToEnd(): Promise<void> {
  if (timeline.hasNewer) await timeline.loadNewest()
  await scroller.value?.scrollToEnd()
}

function send(draft: Draft): void {
  void outbox.add(view, draft)
  void goToEnd()
}

function editLast(): void {
  editedId.value = timeline.messages.findLast(({ role, sender }) => role === 'human' && sender === me.name)?.id
  if (editedId.value) scroller.value?.reveal(editedId.value)
}

const { isOverDropZone } = useDropZone(useTemplateRef('thread'), {
  checkValidity: (items) => canWrite && [...items].some(({ kind }) => kind === 'file'),
  onDrop: (files) => composer.value?.attach(files ?? []),
})
</script>

<template>
  <div ref="thread" class="thread">
    <BottomScroller
      ref="scroller"
      v-model:at-end="isAtEnd"
      :content="rows"
      :has-newer="timeline.hasNewer"
      @end="goToEnd"
    >
      <LoadState
        v-if="timeline.error || !timeline.isLoaded"
        :class="{ alone: !rows.length }"
        :error="timeline.error"
        @retry="timeline.retry"
      />
      <div
        v-if="rows.length || unsent.length"
        class="rows column"
        role="log"
        :aria-live="isFollowed() ? 'polite' : 'off'"
      >
        <MoreMessages
          v-if="timeline.hasOlder && !timeline.error"
          :key="`before ${timeline.messages[0]?.id}`"
          @reached="timeline.loadOlder"
        />
        <slot v-if="!timeline.hasOlder" name="beginning" />
        <template v-for="row in rows" :key="row.key">
          <TranscriptRow :row />
          <slot v-if="'message' in row" name="after" :message-id="row.message.id" />
        </template>
        <MoreMessages
          v-if="timeline.hasNewer && !timeline.error"
          :key="`after ${timeline.messages.at(-1)?.id}`"
          @reached="timeline.loadNewer"
        />
        <UnsentRow v-for="entry in unsent" :key="entry.key" :unsent="entry" />
      </div>
      <div v-else-if="timeline.isLoaded && !timeline.error" class="alone"><slot name="empty" /></div>
    </BottomScroller>
    <div class="foot column">
      <slot name="notice" />
      <MessageComposer v-if="canWrite" ref="composer" :placeholder @send="send" @edit-last="editLast" />
    </div>
    <p v-if="isOverDropZone" class="drop">Drop files to attach them</p>
  </div>
</template>

<style scoped>
.thread {
  position: relative;
  display: flex;
  flex: 1;
  flex-direction: column;
  min-height: 0;
}

.rows {
  margin-top: auto;
  padding-block: 0.5rem 1rem;
}

.alone {
  margin: auto;
}

.foot {
  padding-bottom: max(min(var(--gutter), 1.25rem), env(safe-area-inset-bottom));
}

.drop {
  position: absolute;
  inset: 0.75rem;
  display: grid;
  place-items: center;
  border: 2px dashed var(--accent);
  border-radius: var(--radius-large);
  background: color-mix(in oklab, var(--accent-soft), transparent 10%);
  color: var(--accent);
  font-weight: 600;
  pointer-events: none;
}
</style>
