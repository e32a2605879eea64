<script setup lang="ts">
import { ref } from 'vue'
import { api } from '@/api/client'
import FormDialog from '@/ui/FormDialog.vue'
import TextField from '@/ui/TextField.vue'

const emit = defineEmits<{ saved: [] }>()
const url = ref('')

async function save(): Promise<void> {
  await api.POST('/me/notifiers', { body: { kind: 'ntfy', url: url.value } })
  emit('saved')
}
</script>

<template>
  <FormDialog title="Notify through ntfy" submit-label="Add" :work="save">
    <p class="muted">
      The server, and anyone who can read the topic, sees the start of each message. Choose a name that no one can
      guess.
    </p>
    <TextField
      v-model="url"
      label="Address of the topic"
      hint="For a protected topic, write user:password@ or :token@ before the host."
      type="url"
      placeholder="https://ntfy.sh/topic"
      required
    />
  </FormDialog>
</template>
