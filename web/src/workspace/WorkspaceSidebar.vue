<script setup lang="ts">
import { LogOut, MessagesSquare, X } from '@lucide/vue'
import { signOut } from '@/api/token'
import MindList from '@/minds/MindList.vue'
import SessionList from '@/sessions/SessionList.vue'
import BrandMark from '@/ui/BrandMark.vue'
import NameAvatar from '@/ui/NameAvatar.vue'
import SidebarLink from './SidebarLink.vue'
import { useWorkspace } from './useWorkspace'

const { me, threads, showsSidebar } = useWorkspace()
</script>

<template>
  <aside>
    <header>
      <BrandMark />
      <button class="icon-button narrow-only" aria-label="Close the menu" @click="showsSidebar = false">
        <X :size="20" />
      </button>
    </header>
    <nav aria-label="Workspace">
      <SidebarLink to="/" :icon="MessagesSquare" :unread="threads.main?.unread">Main chat</SidebarLink>
      <MindList />
      <SessionList />
    </nav>
    <footer>
      <NameAvatar :name="me" small />
      <span class="name truncated">{{ me }}</span>
      <button class="icon-button" aria-label="Sign out" title="Sign out" @click="signOut"><LogOut :size="16" /></button>
    </footer>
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

header,
footer {
  display: flex;
  flex: 0 0 var(--bar-height);
  align-items: center;
  justify-content: space-between;
  gap: 0.625rem;
  padding-inline: 1.125rem 0.625rem;
}

nav {
  flex: 1;
  overflow-y: auto;
  padding: 0.25rem 0.5rem 1rem;
}

footer {
  border-top: 1px solid var(--line);
}

.name {
  flex: 1;
  font-weight: 500;
}
</style>
