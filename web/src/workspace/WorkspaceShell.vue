<script setup lang="ts">
import { onKeyStroke, useEventListener, useMediaQuery, whenever } from '@vueuse/core'
import { defineAsyncComponent, ref, useTemplateRef, watch } from 'vue'
import { useRoute } from 'vue-router'
import OverlayHost from '@/ui/OverlayHost.vue'
import ConnectionNotice from './ConnectionNotice.vue'
import { provideWorkspace, type Start } from './useWorkspace'
import WorkspaceSidebar from './WorkspaceSidebar.vue'

const SearchDialog = defineAsyncComponent(() => import('@/search/SearchDialog.vue'))

const { start } = defineProps<{ start: Start }>()
const { showsSidebar, outbox } = provideWorkspace(start)
const route = useRoute()
const sidebar = useTemplateRef('sidebar')
const main = useTemplateRef('main')

const isSearching = ref(false)
onKeyStroke('k', (event) => {
  if (!event.ctrlKey && !event.metaKey) return
  event.preventDefault()
  isSearching.value = true
})

watch(
  () => route.fullPath,
  () => (showsSidebar.value = false),
)

whenever(useMediaQuery('(width >= 48rem)'), () => (showsSidebar.value = false))
// Whichever of the two had the focus has just been hidden.
watch(showsSidebar, (shows) => (shows ? sidebar.value?.$el : main.value)?.focus(), { flush: 'post' })

useEventListener('beforeunload', (event) => {
  if (outbox.unsent.some(({ error }) => !error)) event.preventDefault()
})
</script>

<template>
  <div class="shell" :class="{ 'shows-sidebar': showsSidebar }">
    <a class="skip button primary" href="#page" @click.prevent="main?.focus()">Skip to the page</a>
    <WorkspaceSidebar ref="sidebar" tabindex="-1" class="sidebar" @search="isSearching = true" />
    <main id="page" ref="main" tabindex="-1">
      <ConnectionNotice />
      <!-- A page reads its parameters once. The settings keep their frame from tab to tab. -->
      <RouterView :key="route.meta.under === '/settings' ? 'settings' : route.fullPath" />
      <OverlayHost />
    </main>
    <SearchDialog v-if="isSearching" @close="isSearching = false" />
  </div>
</template>

<style scoped>
.shell {
  display: flex;
  height: 100%;
}

.skip {
  position: fixed;
  z-index: 1;
  top: 0.5rem;
  left: 0.5rem;
}

.skip:not(:focus) {
  translate: 0 -4rem;
}

.sidebar {
  flex: 0 0 16.5rem;
  outline: 0;
}

main {
  display: flex;
  flex: 1;
  flex-direction: column;
  min-width: 0;
  outline: 0;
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
