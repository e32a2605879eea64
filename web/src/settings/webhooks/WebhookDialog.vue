<script setup lang="ts">
import { reactive } from 'vue'
import { answer, api } from '@/api/client'
import type { Schemas } from '@/api/types'
import CheckField from '@/ui/CheckField.vue'
import { formatKeyword } from '@/ui/format'
import FormDialog from '@/ui/FormDialog.vue'
import TextField from '@/ui/TextField.vue'

const TOPICS: Record<Schemas['WebhookTopic'], string> = {
  failures: 'An event, a run or an answer has failed.',
  tasks: 'A task or a claim has changed.',
  messages: 'Every new message, private ones too.',
}

const emit = defineEmits<{ saved: [made: Schemas['IssuedWebhook']] }>()
const body = reactive({ url: '', topics: ['failures'] as Schemas['WebhookTopic'][] })

async function save(): Promise<void> {
  if (!body.topics.length) throw new Error('Choose something to send.')
  emit('saved', await answer(api.POST('/webhooks', { body })))
}
</script>

<template>
  <FormDialog title="New webhook" submit-label="Add webhook" :work="save">
    <TextField v-model="body.url" label="URL" type="url" placeholder="https://example.org/hook" required />
    <CheckField
      v-for="(hint, topic) in TOPICS"
      :key="topic"
      v-model="body.topics"
      :value="topic"
      :label="formatKeyword(topic)"
      :hint
    />
  </FormDialog>
</template>
