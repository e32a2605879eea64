<script setup lang="ts">
import { reactive } from 'vue'
import { answer, api } from '@/api/client'
import type { Schemas } from '@/api/types'
import ProfileField from '@/sessions/ProfileField.vue'
import FormDialog from '@/ui/FormDialog.vue'
import SelectField from '@/ui/SelectField.vue'
import TextField from '@/ui/TextField.vue'
import { ON_BUSY } from '../onBusy'
import { KINDS } from './kinds'

const KIND_OPTIONS = Object.entries(KINDS).map(([kind, { name }]) => [kind as Schemas['SourceKind'], name] as const)

/** Makes a source, or with `source` changes that one. */
const { source } = defineProps<{ source?: Schemas['SourceInfo'] }>()
const emit = defineEmits<{ saved: [made?: Schemas['IssuedSource']] }>()

const form = reactive({
  name: source?.name ?? '',
  kind: source?.kind ?? 'generic',
  profile: source?.profile ?? null,
  on_busy: source?.on_busy ?? null,
  debounce_seconds: source?.debounce_seconds ?? ('' as number | ''),
  secret: '',
})

async function save(): Promise<void> {
  const { name, kind, ...rest } = form
  const body = {
    ...rest,
    secret: rest.secret.trim() || undefined,
    debounce_seconds: rest.debounce_seconds === '' ? undefined : rest.debounce_seconds,
  }
  if (!source) return emit('saved', await answer(api.POST('/sources', { body: { name, kind, ...body } })))
  await api.PATCH('/sources/{name}', { params: { path: { name } }, body })
  emit('saved')
}
</script>

<template>
  <FormDialog
    :title="source ? `Edit ${source.name}` : 'New source'"
    :submit-label="source ? 'Save' : 'Add source'"
    :work="save"
  >
    <template v-if="!source">
      <TextField v-model="form.name" label="Name" hint="Routing rules call it by this." required />
      <SelectField v-model="form.kind" label="Kind" :options="KIND_OPTIONS" />
    </template>
    <ProfileField
      v-model="form.profile"
      label="Answered by"
      hint="Unless a rule names someone else."
      unset="The default profile"
    />
    <SelectField
      v-model="form.on_busy"
      label="When its session is busy"
      :options="[[null, 'As the workspace does'], ...ON_BUSY]"
    />
    <TextField
      v-model="form.debounce_seconds"
      label="Wait for more events (seconds)"
      hint="So that a burst of messages gets one answer."
      type="number"
      min="0"
      max="10"
      step="any"
    />
    <TextField
      v-model="form.secret"
      label="Secret"
      :hint="source ? 'Leave it empty to keep the present one.' : 'Leave it empty for a random one.'"
    />
  </FormDialog>
</template>
