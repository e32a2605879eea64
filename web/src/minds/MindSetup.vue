<script setup lang="ts">
import { computed } from 'vue'
import type { IssuedMind } from '@/api/types'
import CodeBox from '@/ui/CodeBox.vue'
import { useWorkspace } from '@/workspace/useWorkspace'
import CodingAgentSetup from './CodingAgentSetup.vue'
import { curlCommands } from './commands'
import StatusDot from './StatusDot.vue'

const props = defineProps<{ mind: IssuedMind }>()

const { roster } = useWorkspace()
const commands = computed(() => curlCommands(location.origin, props.mind.key))
const isHeard = computed(() => roster.agents.some(({ name, last_seen_at }) => name === props.mind.name && last_seen_at))
</script>

<template>
  <div class="setup">
    <CodeBox label="Say hello" :code="commands.greet" />
    <CodeBox label="Wait for a message" :code="commands.poll" />
    <CodeBox label="Mind Key" :code="mind.key" />
    <p>
      An agent finds the rest in <a href="/llms.txt" target="_blank">/llms.txt</a>. Or make a coding agent this mind:
    </p>
    <CodingAgentSetup :mind-key="mind.key" />
    <p class="contact" role="status">
      <StatusDot :status="isHeard ? 'online' : 'offline'" />
      {{ isHeard ? `${mind.name} is connected.` : `Waiting to hear from ${mind.name}…` }}
    </p>
  </div>
</template>

<style scoped>
.setup {
  display: grid;
  gap: 0.875rem;
  font-size: var(--medium);
}

p {
  color: var(--muted);
}

.contact {
  display: flex;
  align-items: center;
  gap: 0.5rem;
  margin-top: 0.5rem;
  color: var(--text);
}
</style>
