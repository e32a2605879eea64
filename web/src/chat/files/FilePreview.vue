<script setup lang="ts">
import { useObjectUrl } from '@vueuse/core'
import type { Attachment } from '@/api/types'
import { useResource } from '@/api/useResource'
import CodeBox from '@/ui/CodeBox.vue'
import ModalDialog from '@/ui/ModalDialog.vue'
import ResourceView from '@/ui/ResourceView.vue'
import { readFile } from '../requests'
import type { PreviewKind } from './preview'

const { file, kind } = defineProps<{ file: Attachment; kind: PreviewKind }>()

const content = useResource(async () => {
  const blob = await readFile(file)
  return kind === 'text' ? blob.text() : blob
})
const src = useObjectUrl(() => (content.data instanceof Blob ? content.data : undefined))
</script>

<template>
  <ModalDialog :title="file.name" wide>
    <ResourceView v-slot="{ data }" :resource="content">
      <CodeBox v-if="typeof data === 'string'" label="Text" :code="data" />
      <img v-else-if="kind === 'image'" :src :alt="file.name" />
      <component :is="kind" v-else class="player" :src controls />
    </ResourceView>
  </ModalDialog>
</template>

<style scoped>
img,
.player {
  width: 100%;
  max-height: 70dvh;
  object-fit: scale-down;
}
</style>
