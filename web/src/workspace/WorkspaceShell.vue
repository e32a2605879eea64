<script setup lang="ts">
import { useEventListener, useTitle } from '@vueuse/core'
import ConnectionNotice from './ConnectionNotice.vue'
import { provideWorkspace } from './useWorkspace'
import WorkspaceSidebar from './WorkspaceSidebar.vue'

const props = defineProps<{ me: string; mainId: number }>()
const { showsSidebar, threads, outbox } = provideWorkspace(props.me, props.mainId)

useTitle(() => (threads.unread ? `(${threads.unread}) Synapse` : 'Synapse'))

useEventListener('beforeunload', (event) => {
  if (outbox.unsent.length) event.preventDefault()
})
</script>

<template>
  <div class="shell" :class="{ 'shows-sidebar': showsSidebar }">
    <WorkspaceSidebar class="sidebar" />
    <main>
      <ConnectionNotice />
      <RouterView :key="$route.path" />
    </main>
  </div>
</template>

<style scoped>
.shell {
  display: flex;
  height: 100%;
}

.sidebar {
  flex: 0 0 17rem;
}

main {
  display: flex;
  flex: 1;
  flex-direction: column;
  min-width: 0;
}

@media (width < 48rem) {
  .sidebar {
    flex: 1;
  }

  .shell:not(.shows-sidebar) .sidebar,
  .shows-sidebar main {
    display: none;
  }
}
</style>
