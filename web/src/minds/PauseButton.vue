<script setup lang="ts">
import { Pause, Play } from '@lucide/vue'
import { computed } from 'vue'
import { api } from '@/api/client'
import ActionButton from '@/ui/ActionButton.vue'
import { useWorkspace } from '@/workspace/useWorkspace'

/** Pauses or resumes an agent. With `named`, the button says which. */
const { name } = defineProps<{ name: string; named?: boolean }>()
const { roster } = useWorkspace()

// A seat is paused with its mind.
const agent = computed(() => roster.minds.find(({ seats }) => seats.some((seat) => seat.name === name))?.name ?? name)
const isPaused = computed(() => roster.status.data?.paused.includes(agent.value))

async function toggle(): Promise<void> {
  const params = { path: { name: agent.value } }
  await api.POST(isPaused.value ? '/agents/{name}/resume' : '/agents/{name}/pause', { params })
  roster.status.refresh()
}
</script>

<template>
  <ActionButton :work="toggle">
    <component :is="isPaused ? Play : Pause" :size="14" />
    {{ isPaused ? 'Resume' : 'Pause' }} {{ named ? agent : '' }}
  </ActionButton>
</template>
