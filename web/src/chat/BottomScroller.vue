<script setup lang="ts">
import { ArrowDown } from '@lucide/vue'
import { useIntersectionObserver } from '@vueuse/core'
import { useTemplateRef } from 'vue'

const isAtEnd = defineModel<boolean>('atEnd', { required: true })
const scroller = useTemplateRef('scroller')

useIntersectionObserver(useTemplateRef('end'), (seen) => (isAtEnd.value = seen.at(-1)?.isIntersecting ?? true), {
  root: scroller,
  rootMargin: '80px',
})

function scrollToEnd(): void {
  scroller.value?.scrollTo({ top: 0 })
}

defineExpose({ scrollToEnd })
</script>

<template>
  <div class="frame">
    <div ref="scroller" class="scroller" tabindex="0" role="region" aria-label="Transcript">
      <div ref="end" />
      <slot />
    </div>
    <button v-if="!isAtEnd" class="icon-button" aria-label="Go to the newest message" @click="scrollToEnd">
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
  display: flex;
  flex-direction: column-reverse;
  height: 100%;
  overflow-y: auto;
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
