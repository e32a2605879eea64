<script setup lang="ts">
import { Download, FileText } from '@lucide/vue'
import { useObjectUrl } from '@vueuse/core'
import type { Attachment } from '@/api/types'
import { useAction } from '@/api/useAction'
import { useResource } from '@/api/useResource'
import ErrorText from '@/ui/ErrorText.vue'
import { formatSize } from '@/ui/format'
import { readFile } from './requests'

const { file } = defineProps<{ file: Attachment }>()

// Not SVG: opened in a tab of its own, it could run a script on this origin.
const isPreviewed = /^image\/(png|jpeg|gif|webp|avif)$/.test(file.content_type) && file.size <= 5 * 1024 ** 2
const image = useResource(async () => (isPreviewed ? readFile(file) : undefined))
const preview = useObjectUrl(() => image.data)

const download = useAction(async () => {
  const href = URL.createObjectURL(await readFile(file))
  Object.assign(document.createElement('a'), { href, download: file.name }).click()
  URL.revokeObjectURL(href)
})
</script>

<template>
  <div class="attachment">
    <button :disabled="download.busy" @click="download.run">
      <img v-if="preview" :src="preview" alt="" />
      <span class="caption">
        <FileText v-if="!preview" :size="16" />
        <span class="name truncated">{{ file.name }}</span>
        <small>{{ download.busy ? 'Downloading…' : formatSize(file.size) }}</small>
        <Download :size="15" role="img" aria-label="Download" />
      </span>
    </button>
    <ErrorText :error="download.error" />
  </div>
</template>

<style scoped>
.attachment {
  max-width: min(100%, 20rem);
}

button {
  display: block;
  max-width: 100%;
  overflow: hidden;
  padding: 0;
  border: 1px solid var(--line);
  border-radius: var(--radius);
  background: var(--panel);
  cursor: pointer;
}

button:hover {
  border-color: var(--line-strong);
}

img {
  display: block;
  width: 100%;
  max-height: 14rem;
  object-fit: scale-down;
}

.caption {
  display: flex;
  align-items: center;
  gap: 0.5rem;
  padding: 0.5rem 0.625rem;
  color: var(--muted);
  font-size: var(--small);
}

.name {
  flex: 1;
  color: var(--text);
  font-weight: 500;
  text-align: start;
}

small {
  font-size: var(--tiny);
  white-space: nowrap;
}
</style>
