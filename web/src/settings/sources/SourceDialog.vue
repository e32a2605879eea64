<script setup lang="ts">
import { computed, reactive } from 'vue'
import { answer, api } from '@/api/client'
import type { Schemas } from '@/api/types'
import ProfileField from '@/sessions/ProfileField.vue'
import CheckField from '@/ui/CheckField.vue'
import FormDialog from '@/ui/FormDialog.vue'
import SelectField from '@/ui/SelectField.vue'
import TextField from '@/ui/TextField.vue'
import { ON_BUSY } from '../onBusy'
import { changesIn, formOf } from './form'
import { KINDS } from './kinds'

const KIND_OPTIONS = Object.entries(KINDS).map(([kind, { name }]) => [kind as Schemas['SourceKind'], name] as const)
const KEEP = 'Leave it empty to keep the present one.'

/** Makes a source, or with `source` changes that one. */
const { source } = defineProps<{ source?: Schemas['SourceInfo'] }>()
const emit = defineEmits<{ saved: [made?: Schemas['IssuedSource']] }>()

const form = reactive(formOf(source))
const kind = computed(() => KINDS[form.kind])
const needsToken = computed(() => form.kind === 'telegram' && (form.polling || form.mentions_only))

async function save(): Promise<void> {
  const [{ name, kind }, body] = [form, changesIn(form, source)]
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
      <SelectField v-model="form.kind" label="Kind" :hint="kind.about" :options="KIND_OPTIONS" />
      <TextField v-model="form.name" label="Name" hint="Routing rules call it by this." required />
    </template>
    <template v-if="form.kind === 'schedule'">
      <TextField v-model="form.schedule.text" label="Request" :rows="2" placeholder="Sum up the open tasks" required />
      <TextField
        v-model="form.schedule.cron"
        label="When"
        hint="As in cron: minute, hour, day, month and weekday."
        placeholder="0 9 * * MON-FRI"
        required
      />
      <TextField v-model="form.schedule.time_zone" label="Time zone" hint="Such as Europe/Oslo." required />
    </template>
    <TextField
      v-if="form.kind === 'slack'"
      v-model="form.secret"
      label="Signing secret"
      :hint="source ? KEEP : 'It is under Basic Information in the settings of the app.'"
      :required="!source"
    />
    <template v-if="kind.token">
      <TextField
        v-model="form.reply_token"
        :label="kind.token.label"
        :hint="
          source?.replies_outward ? KEEP : kind.token.hint + (needsToken ? '' : ' Without it, answers stay in the hub.')
        "
        :required="needsToken && !source?.replies_outward"
      />
      <CheckField
        v-if="form.kind === 'telegram'"
        v-model="form.polling"
        label="Fetch updates"
        hint="The hub then needs no public address. This removes the bot's webhook."
      />
      <CheckField
        v-if="form.kind !== 'github'"
        v-model="form.mentions_only"
        label="Mentions only"
        hint="In a group, take only what mentions or answers the bot."
      />
      <TextField
        v-model="form.allow_senders"
        label="Allowed senders"
        hint="User ids, or * for everyone. A stranger waits in Needs you until you allow them."
      />
    </template>
    <ProfileField
      v-model="form.profile"
      label="Answered by"
      hint="Unless a rule names someone else."
      unset="The default profile"
    />
    <details>
      <summary class="muted">More settings</summary>
      <div class="stack">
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
          v-if="form.kind !== 'slack' && form.kind !== 'schedule'"
          v-model="form.secret"
          label="Secret"
          :hint="source ? KEEP : 'Leave it empty for a random one.'"
        />
      </div>
    </details>
  </FormDialog>
</template>

<style scoped>
summary {
  width: fit-content;
  font-size: var(--medium);
  line-height: 1.75rem;
  cursor: pointer;
}

.stack {
  margin-top: 0.5rem;
}
</style>
