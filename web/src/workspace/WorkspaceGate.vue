<script setup lang="ts">
import { watch } from 'vue'
import { answer, api } from '@/api/client'
import { token } from '@/api/token'
import { useResource } from '@/api/useResource'
import LoadState from '@/ui/LoadState.vue'
import { findMainId } from './useThreads'
import WorkspaceShell from './WorkspaceShell.vue'

const start = useResource(async () => {
  const [me, mainId] = await Promise.all([answer(api.GET('/me')), findMainId()])
  return { me: me.name, mainId }
})

// Another tab may sign in as someone else.
watch(token, (present) => present && start.refresh())
</script>

<template>
  <WorkspaceShell v-if="start.data" :key="`${start.data.mainId} ${start.data.me}`" v-bind="start.data" />
  <main v-else class="gate">
    <LoadState :error="start.error" @retry="start.refresh" />
  </main>
</template>

<style scoped>
.gate {
  display: grid;
  place-items: center;
  height: 100%;
}
</style>
