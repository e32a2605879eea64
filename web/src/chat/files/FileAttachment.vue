<script setup lang="ts">
import { Download, FileText } from '@lucide/vue'
import { useObjectUrl } from '@vueuse/core'
import { defineAsyncComponent, ref } from 'vue'
import type { Attachment } from '@/api/types'
import { useAction } from '@/api/useAction'
import { useResource } from '@/api/useResource'
import ErrorText from '@/ui/ErrorText.vue'
import { formatSize } from '@/ui/format'
import { readFile } from '../requests'
import { previewKind } from './preview'

const FilePreview = defineAsyncComponent(() => import('./FilePreview.vue'))

const { file } = defineProps<{ file: Attachment }>()

const kind = previewKind(file.content_type, file.size)
const image = useResource(async () => (kind === 'image' ? readFile(file) : undefined))
const thumbnail = useObjectUrl(() => image.data)
const isOpen = ref(false)

const download = useAction(async () => {
  const href = URL.createObjectURL(await readFile(file))
  Object.assign(document.createElement('a'), { href, download: file.name }).click()
  URL.revokeObjectURL(href)
})
</script>

<template>
  <div class="attachment">
    <div class="card">
      <button class="open" :aria-label="`Open ${file.name}`" @click="kind ? (isOpen = true) : download.run()">
        <span v-if="kind === 'image'" class="picture"><img v-if="thumbnail" :src="thumbnail" alt="" /></span>
        <span class="caption">
          <FileText v-if="kind !== 'image'" class="muted" :size="16" />
          <span class="truncated">{{ file.name }}</span>
          <small class="muted">{{ download.busy ? 'Downloading…' : formatSize(file.size) }}</small>
        </span>
      </button>
      <button class="icon-button" :aria-label="`Download ${file.name}`" :disabled="download.busy" @click="download.run">
        <Download :size="15" />
      </button>
    </div>
    <ErrorText :error="download.error ?? image.error" />
    <FilePreview v-if="isOpen && kind" :file :kind @close="isOpen = false" />
  </div>
</template>

<style scoped>
.attachment {
  width: min(100%, 18rem);
}

.card {
  position: relative;
  overflow: hidden;
}

.open {
  display: block;
  width: 100%;
  padding: 0;
  border: 0;
  outline-offset: -2px;
  background: none;
  cursor: pointer;
}

/* Its height is fixed, so that nothing moves when the image arrives. */
.picture,
img {
  display: block;
  width: 100%;
  height: 10rem;
  background: var(--hover);
  object-fit: scale-down;
}

.caption {
  display: flex;
  align-items: center;
  gap: 0.5rem;
  height: var(--control-height);
  padding-inline: 0.625rem var(--control-height);
  font-size: var(--small);
  font-weight: 500;
}

small {
  font-size: var(--tiny);
  font-weight: 400;
  white-space: nowrap;
}

.icon-button {
  position: absolute;
  right: 0;
  bottom: 0;
  outline-offset: -2px;
}
</style>
