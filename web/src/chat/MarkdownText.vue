<script setup lang="ts">
import { computed } from 'vue'
import { renderMarkdown } from './markdown'

const props = defineProps<{ text: string }>()
const html = computed(() => renderMarkdown(props.text))
</script>

<template>
  <!-- eslint-disable-next-line vue/no-v-html -- renderMarkdown escapes all markup in the text. -->
  <div class="markdown" dir="auto" v-html="html" />
</template>

<style>
.markdown {
  > * + *,
  blockquote > * + * {
    margin-top: 0.5rem;
  }

  :is(h1, h2, h3, h4, h5, h6, strong, th) {
    font-size: 1em;
    font-weight: 620;
  }

  :is(h1, h2) {
    font-size: 1.1em;
  }

  :is(ul, ol) {
    padding-left: 1.5rem;
  }

  blockquote {
    padding-left: 0.75rem;
    border-left: 3px solid var(--line-strong);
    color: var(--muted);
  }

  :not(pre) > code {
    padding: 0.1em 0.35em;
    border-radius: 0.3em;
    background: var(--hover);
  }

  pre {
    overflow-x: auto;
    padding: 0.625rem 0.75rem;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--panel);
    line-height: 1.4;
  }

  table {
    display: block;
    overflow-x: auto;
    border-collapse: collapse;
    font-size: var(--medium);
    overflow-wrap: normal;
  }

  :is(th, td) {
    padding: 0.3125rem 1.25rem 0.3125rem 0;
    border-bottom: 1px solid var(--line);
    text-align: start;
  }

  hr {
    border: 0;
    border-top: 1px solid var(--line);
  }
}
</style>
