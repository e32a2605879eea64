<script setup lang="ts">
import { ref } from 'vue'
import { useRouter } from 'vue-router'
import { answer, api } from '@/api/client'
import FormDialog from '@/ui/FormDialog.vue'
import TextField from '@/ui/TextField.vue'
import ProfileField from './ProfileField.vue'

const props = defineProps<{ profile?: string }>()
const router = useRouter()
const chosen = ref(props.profile ?? null)
const content = ref('')

async function start(): Promise<void> {
  const { id } = await answer(api.POST('/sessions', { body: { profile: chosen.value, content: content.value } }))
  await router.push(`/threads/${id}`)
}
</script>

<template>
  <FormDialog title="New conversation" submit-label="Start" :work="start">
    <TextField v-model="content" label="First message" :rows="4" required />
    <ProfileField v-model="chosen" label="With" unset="The default profile" />
  </FormDialog>
</template>
