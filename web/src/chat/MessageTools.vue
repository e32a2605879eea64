<script setup lang="ts">
import { Copy, Hash, Pencil, Reply, Trash2 } from '@lucide/vue'
import { computed } from 'vue'
import { api } from '@/api/client'
import type { Message } from '@/api/types'
import ActionMenu from '@/ui/ActionMenu.vue'
import type { MenuItem } from '@/ui/menu'
import { confirm } from '@/ui/confirm'
import { useCopy } from '@/ui/useCopy'
import { useWorkspace } from '@/workspace/useWorkspace'
import { useConversation } from './useConversation'

const { message, isMine } = defineProps<{ message: Message; isMine: boolean }>()
const { feed } = useWorkspace()
const { canWrite, quoted, editedId } = useConversation()
const copy = useCopy()

function remove(): void {
  confirm({
    title: 'Delete this message?',
    text: 'Its text and files are removed for everyone. An agent that has read it may still act on it.',
    label: 'Delete',
    async work() {
      await api.DELETE('/chat/messages/{id}', { params: { path: { id: message.id } } })
      await feed.deleted.trigger(message.id)
    },
  })
}

const items = computed<MenuItem[]>(() => [
  { label: 'Copy text', icon: Copy, run: () => copy(message.content) },
  { label: `Copy reference #${message.id}`, icon: Hash, run: () => copy(`#${message.id}`) },
  ...(isMine
    ? [
        { label: 'Edit', icon: Pencil, run: () => (editedId.value = message.id) },
        { label: 'Delete', icon: Trash2, danger: true, run: remove },
      ]
    : []),
])
</script>

<template>
  <button
    v-if="canWrite && !message.metadata.question"
    class="icon-button"
    aria-label="Reply"
    title="Reply"
    @click="quoted = message"
  >
    <Reply :size="17" />
  </button>
  <ActionMenu label="More actions" :items />
</template>
