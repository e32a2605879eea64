<script setup lang="ts">
import { computed, ref } from 'vue'
import { answer, api } from '@/api/client'
import type { Schemas } from '@/api/types'
import { useAction } from '@/api/useAction'
import { useResource } from '@/api/useResource'
import ProfileField from '@/sessions/ProfileField.vue'
import ErrorText from '@/ui/ErrorText.vue'
import PageSection from '@/ui/PageSection.vue'
import ResourceView from '@/ui/ResourceView.vue'
import SelectField from '@/ui/SelectField.vue'
import TextField from '@/ui/TextField.vue'
import { toast } from '@/ui/toast'
import { ON_BUSY } from './onBusy'

type Settings = Schemas['Settings']

const NUMBER = { type: 'number', min: 0, step: 'any', required: true }

const form = ref<Settings>()
const adopt = (settings: Settings): Settings => ((form.value = { ...settings }), settings)
const saved = useResource(async () => adopt(await answer(api.GET('/settings'))))

/** Only what differs is sent, so that another person's change to the rest stays. */
const changes = computed(() =>
  Object.entries(form.value ?? {}).filter(([name, value]) => value !== saved.data?.[name as keyof Settings]),
)

const retention = computed({
  get: () => form.value?.retention_days ?? ('' as const),
  set: (days) => form.value && (form.value.retention_days = days === '' ? null : days),
})

const save = useAction(async () => {
  saved.data = adopt(await answer(api.PATCH('/settings', { body: Object.fromEntries(changes.value) })))
  toast.value = 'Settings saved'
})
</script>

<template>
  <ResourceView :resource="saved">
    <form v-if="form" class="stack" @submit.prevent="save.run">
      <PageSection title="Sessions">
        <div class="fields">
          <TextField
            v-model="form.reaction_session_ttl_minutes"
            v-bind="NUMBER"
            label="Continue a session within (minutes)"
            hint="After a longer silence, an event opens a new one. With 0, always."
          />
          <ProfileField
            v-model="form.default_profile"
            label="Default profile"
            hint="Who answers when no rule or source names anyone."
            unset="The built-in assistant"
          />
          <SelectField
            v-model="form.on_busy"
            label="When an event's session is busy"
            hint="Unless its rule or its source says otherwise."
            :options="ON_BUSY"
          /></div
      ></PageSection>
      <PageSection title="Models"
        ><div class="fields">
          <TextField
            v-model="form.daily_token_budget"
            v-bind="NUMBER"
            step="1"
            label="Tokens a day"
            hint="Once they are spent, runs wait for the next day."
          />
          <TextField
            v-model="form.run_timeout_seconds"
            v-bind="NUMBER"
            label="Longest run (seconds)"
            hint="A run that takes longer fails."
          />
        </div>
      </PageSection>
      <PageSection title="Messages">
        <div class="fields">
          <TextField
            v-model="form.redeliver_after_seconds"
            v-bind="NUMBER"
            label="Deliver again after (seconds)"
            hint="What an agent has not acknowledged by then comes once more."
          />
          <TextField
            v-model="form.notify_after_seconds"
            v-bind="NUMBER"
            label="Notify after (seconds)"
            hint="How long a person has to read a message before they are notified."
          />
          <TextField
            v-model="retention"
            v-bind="NUMBER"
            :required="false"
            label="Keep history for (days)"
            hint="Older messages, sessions and events are deleted for good."
            placeholder="For ever"
          />
        </div>
      </PageSection>
      <div class="cluster">
        <button class="button primary" :disabled="!changes.length || save.busy">Save</button>
        <ErrorText :error="save.error" />
      </div>
    </form>
  </ResourceView>
</template>

<style scoped>
form {
  gap: 2rem;
}
</style>
