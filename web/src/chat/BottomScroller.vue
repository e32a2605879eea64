<script setup lang="ts">
import { ArrowDown } from '@lucide/vue'
import { useIntersectionObserver } from '@vueuse/core'
import { nextTick, useTemplateRef, watch } from 'vue'

/** When `content` changes, the message that the person is reading stays where it is. */
const props = defineProps<{ content: unknown; hasNewer: boolean }>()
defineEmits<{ end: [] }>()
const isAtEnd = defineModel<boolean>('atEnd', { required: true })
const scroller = useTemplateRef('scroller')

useIntersectionObserver(useTemplateRef('end'), (seen) => (isAtEnd.value = seen.at(-1)?.isIntersecting ?? true), {
  root: scroller,
  rootMargin: '80px',
})

// Not every browser anchors a scroller, and none does when it rests at its end.
watch([() => props.content, () => props.hasNewer], async (_, [, hadNewer]) => {
  if (!scroller.value || (isAtEnd.value && !hadNewer)) return
  const edge = scroller.value.getBoundingClientRect().top
  const rows = [...scroller.value.querySelectorAll('[data-message]')]
  const anchor = rows.find((row) => row.getBoundingClientRect().bottom > edge)
  const before = anchor?.getBoundingClientRect().bottom ?? 0
  await nextTick()
  if (anchor?.isConnected) scroller.value?.scrollBy({ top: anchor.getBoundingClientRect().bottom - before })
})

async function scrollToEnd(): Promise<void> {
  await nextTick()
  scroller.value?.scrollTo({ top: 0 })
}

/** Shows a message, if it is on the page. */
function reveal(id: number): boolean {
  const row = scroller.value?.querySelector<HTMLElement>(`[data-message="${id}"]`)
  row?.scrollIntoView({ block: 'center' })
  row?.focus({ preventScroll: true })
  row?.animate(
    [
      { background: 'var(--warning-soft)', offset: 0 },
      { background: 'var(--warning-soft)', offset: 0.6 },
    ],
    2500,
  )
  return Boolean(row)
}

defineExpose({ scrollToEnd, reveal })
</script>

<template>
  <div class="frame">
    <div ref="scroller" class="scroller" tabindex="0" role="region" aria-label="Transcript">
      <div ref="end" />
      <slot />
    </div>
    <button v-if="!isAtEnd || hasNewer" class="icon-button" aria-label="Go to the newest message" @click="$emit('end')">
      <ArrowDown :size="18" />
    </button>
  </div>
</template>

<style scoped>
.frame {
  position: relative;
  flex: 1;
  min-height: 0;
}

/* A reversed column counts from its end, so the browser itself follows what grows there. */
.scroller {
  position: relative;
  display: flex;
  flex-direction: column-reverse;
  height: 100%;
  overflow: hidden auto;
  outline-offset: -2px;
  scrollbar-gutter: stable both-edges;
  scrollbar-width: thin;
}

button,
button:hover {
  position: absolute;
  bottom: 0.75rem;
  left: 50%;
  border: 1px solid var(--line-strong);
  border-radius: 50%;
  background: var(--raised);
  box-shadow: var(--shadow);
  translate: -50%;
}
</style>
