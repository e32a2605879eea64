<script setup lang="ts">
import { Zap } from '@lucide/vue'
import { computed } from 'vue'
import LoadState from '@/ui/LoadState.vue'
import SidebarLink from '@/workspace/SidebarLink.vue'
import SidebarSection from '@/workspace/SidebarSection.vue'
import { useWorkspace } from '@/workspace/useWorkspace'

const { threads } = useWorkspace()
const isEmpty = computed(() => threads.list.data && !threads.sessions.length)
</script>

<template>
  <SidebarSection title="Sessions" :note="isEmpty ? 'None yet. An event from outside opens one.' : undefined">
    <SidebarLink
      v-for="{ id, name, unread } in threads.sessions"
      :key="id"
      :to="`/sessions/${id}`"
      :icon="Zap"
      :unread
      :title="name"
    >
      {{ name }}
    </SidebarLink>
    <LoadState v-if="!threads.list.data" :error="threads.list.error" @retry="threads.list.refresh" />
    <button v-else-if="threads.list.data.hasMore" class="link-button" @click="threads.showMore">Show more</button>
  </SidebarSection>
</template>

<style scoped>
button {
  padding: 0.375rem 0.625rem;
  font-size: var(--small);
}
</style>
