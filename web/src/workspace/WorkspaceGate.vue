<script setup lang="ts">
import { useIntervalFn } from '@vueuse/core'
import { watch } from 'vue'
import { answer, api } from '@/api/client'
import { token } from '@/api/token'
import { useResource } from '@/api/useResource'
import LoadState from '@/ui/LoadState.vue'
import { readPeople } from './useRoster'
import { readThreads } from './useThreads'
import type { Start } from './useWorkspace'
import WorkspaceShell from './WorkspaceShell.vue'

const start = useResource<Start>(async () => {
  const [me, [main], people] = await Promise.all([answer(api.GET('/me')), readThreads('main'), readPeople()])
  if (!main) throw new Error('The hub lists no main chat.')
  return { me, mainId: main.id, people }
})

// Another tab may sign in as someone else.
watch(token, (present) => present && start.refresh())
useIntervalFn(() => start.error && start.refresh(), 3000)
</script>

<template>
  <WorkspaceShell v-if="start.data" :key="`${start.data.mainId} ${start.data.me.name}`" :start="start.data" />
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
