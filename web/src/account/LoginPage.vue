<script setup lang="ts">
import { reactive } from 'vue'
import { useRouter } from 'vue-router'
import { answer, api } from '@/api/client'
import { token } from '@/api/token'
import { useAction } from '@/api/useAction'
import TextField from '@/ui/TextField.vue'
import AccountForm from './AccountForm.vue'

const router = useRouter()
const login = reactive({ email: '', password: '' })

const signIn = useAction(async () => {
  token.value = (await answer(api.POST('/login', { body: login }))).token
  await router.replace('/')
})
</script>

<template>
  <AccountForm
    title="Sign in"
    lead="Pick up where you and your agents left off."
    submit-label="Sign in"
    :action="signIn"
  >
    <TextField v-model="login.email" label="Email" inputmode="email" autocomplete="username" required autofocus />
    <TextField v-model="login.password" label="Password" type="password" autocomplete="current-password" required />
    <template #other>New here? <RouterLink to="/register">Create an account</RouterLink></template>
  </AccountForm>
</template>
