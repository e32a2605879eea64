<script setup lang="ts">
import { Pause, Plus, SquareTerminal } from '@lucide/vue'
import { computed } from 'vue'
import AgentAvatar from '@/minds/AgentAvatar.vue'
import { describeContact } from '@/minds/contact'
import { useClock } from '@/ui/useClock'
import { agentPath } from './places'
import SidebarLink from './SidebarLink.vue'
import SidebarSection from './SidebarSection.vue'
import { useWorkspace } from './useWorkspace'

/** Search finds the others. */
const LISTED = 40

const { roster, threads } = useWorkspace()
const now = useClock()
const listed = computed(() => roster.agents.filter(({ name }, index) => index < LISTED || threads.unreadFrom(name)))
</script>

<template>
  <SidebarSection title="Agents">
    <SidebarLink
      v-for="agent in listed"
      :key="agent.name"
      :class="{ seat: agent.seat }"
      :to="agentPath(agent.name)"
      :unread="threads.unreadFrom(agent.name)"
      :title="describeContact(agent, now)"
    >
      <template #icon
        ><Pause v-if="agent.isPaused" :size="16" role="img" aria-label="paused" /><SquareTerminal
          v-else-if="agent.seat"
          :size="16" /><AgentAvatar v-else class="icon" :name="agent.name" :status="agent.status"
      /></template>
      {{ agent.name }}
    </SidebarLink>
    <SidebarLink to="/minds/new" :icon="Plus">New mind</SidebarLink>
  </SidebarSection>
</template>

<style scoped>
.seat {
  margin-left: 1rem;
}

.icon {
  --avatar-size: 1.25rem;

  margin-inline: -0.125rem;
}
</style>
