<script setup lang="ts">
import { Hash, Search, Settings, X, Zap } from '@lucide/vue'
import { computed } from 'vue'
import BrandMark from '@/ui/BrandMark.vue'
import AgentLinks from './AgentLinks.vue'
import { PAGES } from './places'
import SidebarLink from './SidebarLink.vue'
import SidebarSection from './SidebarSection.vue'
import { useWorkspace } from './useWorkspace'

const RECENT_SESSIONS = 8
const SEARCH_KEYS = navigator.userAgent.includes('Mac') ? '⌘K' : 'Ctrl K'

defineEmits<{ search: [] }>()
const { threads, needs, showsSidebar } = useWorkspace()

const counts = computed<Record<string, number | undefined>>(() => ({
  '/': threads.main?.unread,
  '/needs-you': needs.data?.items.length,
}))
const sessions = computed(() => threads.sessions.filter(({ unread }, index) => unread || index < RECENT_SESSIONS))
</script>

<template>
  <aside>
    <header>
      <BrandMark />
      <button class="icon-button narrow-only" aria-label="Close the menu" @click="showsSidebar = false">
        <X :size="20" />
      </button>
    </header>
    <button class="search muted" @click="$emit('search')">
      <Search :size="16" /> Search <kbd aria-hidden="true">{{ SEARCH_KEYS }}</kbd>
    </button>
    <nav aria-label="Workspace">
      <SidebarLink v-for="{ to, name, icon } in PAGES" :key="to" :to :icon :unread="counts[to]">{{ name }}</SidebarLink>
      <AgentLinks />
      <SidebarSection v-if="threads.channels.length" title="Channels">
        <SidebarLink
          v-for="{ id, name, unread } in threads.channels"
          :key="id"
          :to="`/threads/${id}`"
          :icon="Hash"
          :unread
          >{{ name }}</SidebarLink
        >
      </SidebarSection>
      <SidebarSection v-if="sessions.length" title="Recent sessions">
        <SidebarLink
          v-for="{ id, name, unread } in sessions"
          :key="id"
          :to="`/threads/${id}`"
          :icon="Zap"
          :unread
          :title="name"
          >{{ name }}</SidebarLink
        >
      </SidebarSection>
    </nav>
    <footer><SidebarLink to="/settings" :icon="Settings">Settings</SidebarLink></footer>
  </aside>
</template>

<style scoped>
aside {
  display: flex;
  flex-direction: column;
  min-width: 0;
  border-right: 1px solid var(--line);
  background: var(--panel);
}

header {
  display: flex;
  flex: 0 0 var(--bar-height);
  align-items: center;
  justify-content: space-between;
  padding-inline: 0.875rem 0.5rem;
}

.search {
  display: flex;
  flex: 0 0 var(--control-height);
  align-items: center;
  gap: 0.625rem;
  margin: 0 0.5rem 0.375rem;
  padding-inline: 0.5625rem;
  border: 1px solid var(--line);
  border-radius: var(--radius);
  background: var(--page);
  font-size: var(--medium);
  cursor: pointer;
}

kbd {
  margin-left: auto;
  font: var(--tiny) var(--sans);

  @media (pointer: coarse) {
    display: none;
  }
}

nav {
  flex: 1;
  overflow-y: auto;
  padding: 0.25rem 0.5rem 1rem;
  scrollbar-width: thin;
}

footer {
  padding: 0.5rem;
  border-top: 1px solid var(--line);
}
</style>
