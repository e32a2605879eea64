<script setup lang="ts">
import { computed } from 'vue'
import { answer, api } from '@/api/client'
import { useResource } from '@/api/useResource'
import SelectField from '@/ui/SelectField.vue'
import { useWorkspace } from '@/workspace/useWorkspace'

/** A choice of who answers. `unset` is what it means to choose no one. */
const { unset } = defineProps<{ label: string; hint?: string; unset: string }>()
const profile = defineModel<string | null>({ required: true })
const { roster } = useWorkspace()
const profiles = useResource(() => answer(api.GET('/profiles')))

const options = computed(() => {
  const names = new Set([
    ...(profiles.data?.profiles.map(({ name }) => name) ?? []),
    ...roster.minds.map(({ name }) => name),
    ...(profile.value ? [profile.value] : []),
  ])
  return [[null, unset] as const, ...[...names].map((name) => [name, name] as const)]
})
</script>

<template>
  <SelectField v-model="profile" :label :hint :options />
</template>
