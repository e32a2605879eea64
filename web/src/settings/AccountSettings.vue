<script setup lang="ts">
import { LogOut } from '@lucide/vue'
import { reactive, ref } from 'vue'
import { answer, api } from '@/api/client'
import { renewToken, signOut } from '@/api/token'
import FormDialog from '@/ui/FormDialog.vue'
import ItemRow from '@/ui/ItemRow.vue'
import NameAvatar from '@/ui/NameAvatar.vue'
import PageSection from '@/ui/PageSection.vue'
import SegmentedControl from '@/ui/SegmentedControl.vue'
import TextField from '@/ui/TextField.vue'
import { theme } from '@/ui/theme'
import { toast } from '@/ui/toast'
import { useWorkspace } from '@/workspace/useWorkspace'

const { me } = useWorkspace()
const isChanging = ref(false)
const passwords = reactive({ current: '', new: '' })

async function changePassword(): Promise<void> {
  await renewToken(() => answer(api.POST('/me/password', { body: passwords })))
  Object.assign(passwords, { current: '', new: '' })
  toast.value = 'Password changed'
}
</script>

<template>
  <PageSection title="You">
    <ItemRow class="card" :name="me.name">
      <template #icon><NameAvatar :name="me.name" /></template>
      {{ me.owner ? 'Owner' : 'Member' }}
      <template #actions
        ><button class="button" @click="signOut"><LogOut :size="14" /> Sign out</button></template
      >
    </ItemRow>
  </PageSection>
  <PageSection title="Appearance" lead="For this device.">
    <SegmentedControl
      v-model="theme"
      label="Theme"
      :options="[
        ['auto', 'System'],
        ['light', 'Light'],
        ['dark', 'Dark'],
      ]"
    />
  </PageSection>
  <PageSection title="Password" lead="Changing it signs you out everywhere else.">
    <div><button class="button" @click="isChanging = true">Change password</button></div>
  </PageSection>
  <FormDialog
    v-if="isChanging"
    title="Change password"
    submit-label="Change"
    :work="changePassword"
    @close="isChanging = false"
  >
    <TextField
      v-model="passwords.current"
      label="Current password"
      type="password"
      autocomplete="current-password"
      required
    />
    <TextField
      v-model="passwords.new"
      label="New password"
      hint="At least 8 characters."
      type="password"
      autocomplete="new-password"
      minlength="8"
      required
    />
  </FormDialog>
</template>
