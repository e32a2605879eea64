<script setup lang="ts">
import './markdown.css'
import { computed, ref } from 'vue'
import { useRouter } from 'vue-router'
import { formatCount } from '@/ui/format'
import { useCopy } from '@/ui/useCopy'
import { renderMarkdown } from './render'

const SHOWN_UNASKED = 20_000

const { text } = defineProps<{ text: string }>()
const router = useRouter()
const copy = useCopy()

const showsAll = ref(false)
const isCut = computed(() => !showsAll.value && text.length > SHOWN_UNASKED)
const html = computed(() => renderMarkdown(isCut.value ? `${text.slice(0, SHOWN_UNASKED)}…` : text))

function onClick(event: MouseEvent): void {
  const target = event.target as HTMLElement
  if (target.matches('.code > button')) void copy(target.previousElementSibling?.textContent ?? '')
  if (target.matches('a:not([target])') && !event.ctrlKey && !event.metaKey) {
    event.preventDefault()
    void router.push((target as HTMLAnchorElement).hash.slice(1))
  }
}
</script>

<template>
  <div>
    <!-- eslint-disable-next-line vue/no-v-html -- renderMarkdown escapes all markup in the text. -->
    <div class="markdown" dir="auto" @click="onClick" v-html="html" />
    <button v-if="isCut" class="link-button" @click="showsAll = true">
      Show all {{ formatCount(text.length) }} characters
    </button>
  </div>
</template>
