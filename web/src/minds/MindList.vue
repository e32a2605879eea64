<script setup lang="ts">
import { Plus } from '@lucide/vue'
import { formatMoment } from '@/ui/format'
import LoadState from '@/ui/LoadState.vue'
import SidebarLink from '@/workspace/SidebarLink.vue'
import SidebarSection from '@/workspace/SidebarSection.vue'
import { useWorkspace } from '@/workspace/useWorkspace'
import StatusDot from './StatusDot.vue'

const { minds } = useWorkspace()
</script>

<template>
  <SidebarSection title="Minds">
    <ul v-if="minds.data">
      <li
        v-for="{ name, status, last_seen_at } in minds.data"
        :key="name"
        :title="last_seen_at ? `Last heard from ${formatMoment(last_seen_at)}` : 'Not heard from yet'"
      >
        <StatusDot class="dot" :status />
        <span class="name truncated">{{ name }}</span>
        <small>{{ status }}</small>
      </li>
    </ul>
    <LoadState v-else :error="minds.error" @retry="minds.refresh" />
    <SidebarLink to="/minds/new" :icon="Plus">New mind</SidebarLink>
  </SidebarSection>
</template>

<style scoped>
ul {
  padding: 0;
}

li {
  display: flex;
  align-items: center;
  gap: 0.625rem;
  height: var(--control-height);
  padding-inline: 0.625rem;
  font-size: var(--medium);
}

.dot {
  margin-inline: 0.25rem;
}

.name {
  flex: 1;
}

small {
  color: var(--muted);
  font-size: var(--tiny);
}
</style>
