<script setup lang="ts">
import { reactive, ref } from 'vue'
import { useRouter } from 'vue-router'
import { answer, api } from '@/api/client'
import { token } from '@/api/token'
import { useAction } from '@/api/useAction'
import TextField from '@/ui/TextField.vue'
import AccountForm from './AccountForm.vue'

const props = defineProps<{ code: string }>()
const router = useRouter()
const account = reactive({ name: '', email: '', password: '' })
const typedCode = ref('')

const register = useAction(async () => {
  const code = props.code || typedCode.value.trim() || undefined
  token.value = (await answer(api.POST('/register', { body: { ...account, code } }))).token
  await router.replace('/minds/new')
})
</script>

<template>
  <AccountForm
    title="Create your account"
    lead="One place for you, your agents and the events that reach them."
    submit-label="Create account"
    :action="register"
  >
    <TextField v-model="account.name" label="Name" hint="What your agents will call you." required autofocus />
    <TextField v-model="account.email" label="Email" inputmode="email" autocomplete="username" required />
    <TextField
      v-model="account.password"
      label="Password"
      hint="At least 8 characters."
      type="password"
      autocomplete="new-password"
      minlength="8"
      required
    />
    <TextField
      v-if="!code"
      v-model="typedCode"
      label="Code"
      hint="From your invitation, or from the link that the hub printed when it started."
      autocomplete="off"
    />
    <template #other>Already have an account? <RouterLink to="/login">Sign in</RouterLink></template>
  </AccountForm>
</template>
