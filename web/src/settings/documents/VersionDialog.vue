<script setup lang="ts">
import { ref } from 'vue'
import type { Schemas } from '@/api/types'
import ActionButton from '@/ui/ActionButton.vue'
import CodeBox from '@/ui/CodeBox.vue'
import ModalDialog from '@/ui/ModalDialog.vue'
import SegmentedControl from '@/ui/SegmentedControl.vue'
import TextDiff from './TextDiff.vue'
import type { Document } from './useDocument'

const { document, version } = defineProps<{ document: Document; version: Schemas['Version']; previous: string }>()
const emit = defineEmits<{ close: [] }>()
const shown = ref<'own' | 'restored' | 'text'>('own')

async function restore(): Promise<void> {
  await document.restore(version.version)
  emit('close')
}
</script>

<template>
  <ModalDialog :title="`Version ${version.version}`" wide @close="$emit('close')">
    <SegmentedControl
      v-model="shown"
      label="Show"
      :options="[
        ['own', 'Its changes'],
        ['restored', 'If restored'],
        ['text', 'Full text'],
      ]"
    />
    <CodeBox v-if="shown === 'text'" label="Text" :code="version.content" />
    <TextDiff v-else :before="shown === 'own' ? previous : document.text" :after="version.content" />
    <div v-if="version.version !== document.saved.data?.version" class="cluster end">
      <small v-if="document.isChanged" class="muted">Your unsaved changes will be lost.</small>
      <ActionButton class="primary" :work="restore">Restore</ActionButton>
    </div>
  </ModalDialog>
</template>
