<script setup lang="ts">
import { reactive } from 'vue'
import { answer, api } from '@/api/client'
import { useResource } from '@/api/useResource'
import FormDialog from '@/ui/FormDialog.vue'
import ResourceView from '@/ui/ResourceView.vue'
import SelectField from '@/ui/SelectField.vue'
import TextField from '@/ui/TextField.vue'

const emit = defineEmits<{ saved: [] }>()
const form = reactive({ source: '', user: '' })

const bots = useResource(async () => {
  const { sources } = await answer(api.GET('/sources'))
  const names = sources
    .filter(({ kind, replies_outward }) => kind === 'telegram' && replies_outward)
    .map(({ name }) => name)
  form.source = names[0] ?? ''
  return names
})

async function save(): Promise<void> {
  if (!form.source) throw new Error('There is no bot to send through.')
  await api.POST('/me/notifiers', { body: { kind: 'telegram', source: form.source, user_id: Number(form.user) } })
  emit('saved')
}
</script>

<template>
  <FormDialog title="Notify through Telegram" submit-label="Add" :work="save">
    <ResourceView v-slot="{ data }" :resource="bots">
      <template v-if="data.length">
        <SelectField v-model="form.source" label="Bot" :options="data.map((name) => [name, name])" />
        <TextField
          v-model="form.user"
          label="Your user id"
          hint="Write to the bot once. The id is that event's sender, in Needs you or under Events."
          inputmode="numeric"
          pattern="\s*\d+\s*"
          title="A number, not your @name"
          required
        />
      </template>
      <p v-else>First add a Telegram <RouterLink to="/settings/sources">source</RouterLink> with its bot's token.</p>
    </ResourceView>
  </FormDialog>
</template>
