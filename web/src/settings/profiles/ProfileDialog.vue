<script setup lang="ts">
import { reactive } from 'vue'
import { api } from '@/api/client'
import type { Schemas } from '@/api/types'
import FormDialog from '@/ui/FormDialog.vue'
import SelectField from '@/ui/SelectField.vue'
import TextField from '@/ui/TextField.vue'

/** Makes a profile, or with `profile` changes that one. */
const { profile, offer } = defineProps<{ profile?: Schemas['Profile']; offer: Schemas['Profiles'] }>()
const emit = defineEmits<{ saved: [] }>()

const form = reactive({
  name: '',
  model: offer.models[0] ?? '',
  prompt: '',
  description: '',
  tools: [] as string[],
  ...profile,
})
// A profile may list a single tool of a server, which the offer does not.
const tools = [...new Set([...offer.tools, ...form.tools])]

async function save(): Promise<void> {
  const { name, ...body } = form
  // The hub would replace it without asking.
  if (!profile && offer.profiles.some((other) => other.name.toLowerCase() === name.trim().toLowerCase()))
    throw new Error(`There is a profile named ${name} already.`)
  await api.PUT('/profiles/{name}', { params: { path: { name } }, body })
  emit('saved')
}
</script>

<template>
  <FormDialog :title="profile ? `Edit ${profile.name}` : 'New profile'" submit-label="Save" :work="save">
    <TextField v-if="!profile" v-model="form.name" label="Name" required />
    <TextField v-model="form.prompt" label="Prompt" :rows="6" required />
    <TextField
      v-model="form.description"
      label="Description"
      hint="Tells the dispatcher which events are for this profile."
    />
    <SelectField v-model="form.model" label="Model" :options="offer.models.map((model) => [model, model])" />
    <fieldset class="cluster">
      <legend>Tools</legend>
      <label v-for="tool in tools" :key="tool" class="cluster"
        ><input v-model="form.tools" type="checkbox" :value="tool" /> {{ tool }}</label
      >
    </fieldset>
  </FormDialog>
</template>

<style scoped>
fieldset {
  column-gap: 1.25rem;
  padding: 0;
  border: 0;
  font-size: var(--medium);
  accent-color: var(--accent);
}

legend {
  padding: 0 0 0.3125rem;
  font-weight: 550;
}
</style>
