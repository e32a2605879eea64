<script setup lang="ts">
import { useRouter } from 'vue-router'
import { answer, api } from '@/api/client'
import type { Message } from '@/api/types'
import { useResource } from '@/api/useResource'
import LoadState from '@/ui/LoadState.vue'
import PageBody from '@/ui/PageBody.vue'
import PageHeader from '@/workspace/PageHeader.vue'
import { useWorkspace } from '@/workspace/useWorkspace'
import { belongsIn } from '../views'

/** Leads on to the page that a message is on. */
const { id } = defineProps<{ id: number }>()
const { mainId, roster } = useWorkspace()
const router = useRouter()

function pathOf(message: Message): string {
  if (message.thread_id !== mainId) return `/threads/${message.thread_id}`
  return belongsIn({ thread_id: mainId, among: 'agents' }, message, roster) ? '/traffic' : '/'
}

const search = useResource(async () => {
  const { messages } = await answer(api.GET('/chat/history', { params: { query: { id } } }))
  if (messages[0]) await router.replace({ path: pathOf(messages[0]), query: { at: id } })
})
</script>

<template>
  <PageHeader :title="`Message #${id}`" />
  <PageBody><LoadState :error="search.error" @retry="search.refresh" /></PageBody>
</template>
