<script setup lang="ts">
import { computed, ref } from 'vue'
import { answer, api } from '@/api/client'
import { useResource } from '@/api/useResource'
import CodeBox from '@/ui/CodeBox.vue'
import SegmentedControl from '@/ui/SegmentedControl.vue'
import { useWorkspace } from '@/workspace/useWorkspace'
import { connectCommand, type Harness } from './commands'

/** With a key, the agent becomes that mind. Without, the command makes one. */
const { mindKey } = defineProps<{ mindKey?: string }>()

const HARNESSES: [Harness, string][] = [
  ['claude', 'Claude Code'],
  ['codex', 'Codex'],
  ['gemini', 'Gemini CLI'],
]
const harness = ref<Harness>('claude')
const { me } = useWorkspace()
const everyone = useResource(() => answer(api.GET('/people')))

const command = computed(() => {
  const email = everyone.data?.people.find(({ name }) => name === me.name)?.email ?? 'YOUR_EMAIL'
  return connectCommand(location.origin, harness.value, mindKey ? { key: mindKey } : { email })
})
</script>

<template>
  <SegmentedControl v-model="harness" label="Coding agent" :options="HARNESSES" />
  <CodeBox label="Run where the agent is installed" :code="command" />
</template>
