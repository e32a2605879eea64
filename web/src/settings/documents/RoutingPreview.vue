<script setup lang="ts">
import { computed, ref, watch } from 'vue'
import { answer, api } from '@/api/client'
import type { HubEvent, Schemas } from '@/api/types'
import { useAction } from '@/api/useAction'
import { useResource } from '@/api/useResource'
import { DECIDERS } from '@/sessions/deciders'
import ErrorText from '@/ui/ErrorText.vue'
import FactList from '@/ui/FactList.vue'
import { formatMoment } from '@/ui/format'
import PageSection from '@/ui/PageSection.vue'
import ResourceView from '@/ui/ResourceView.vue'
import SelectField from '@/ui/SelectField.vue'

const { content } = defineProps<{ content: string }>()

const events = useResource(async () => (await answer(api.GET('/events'))).events)
const chosen = ref<number>()
const eventId = computed({ get: () => chosen.value ?? events.data?.[0]?.id ?? 0, set: (id) => (chosen.value = id) })
const optionOf = ({ id, source, type, received_at }: HubEvent) =>
  [id, `${source} · ${type} · ${formatMoment(received_at)}`] as const

const outcome = ref<Schemas['Preview']>()
watch([() => content, eventId], () => (outcome.value = undefined))

const preview = useAction(async () => {
  // A list leaves a large payload out.
  const { source, payload } = await answer(api.GET('/events/{id}', { params: { path: { id: eventId.value } } }))
  outcome.value = await answer(api.POST('/routing/preview', { body: { source, payload, content } }))
})

const facts = computed(() => {
  if (!outcome.value) return undefined
  const { decided_by, reason, ignored, session_key, profile, request } = outcome.value
  const where = ignored
    ? { Outcome: 'Ignored' }
    : { 'Session key': session_key ?? 'None, so a new session', 'Routed to': profile, Request: request }
  return { 'Decided by': DECIDERS[decided_by], Reason: reason, ...where }
})
</script>

<template>
  <PageSection
    title="Preview"
    lead="See what the text above, saved or not, would do with a past event. Nothing changes."
  >
    <ResourceView v-slot="{ data }" :resource="events">
      <form v-if="data.length" class="stack" @submit.prevent="preview.run">
        <SelectField v-model="eventId" label="Event" :options="data.map(optionOf)" />
        <div><button class="button" :disabled="preview.busy">Preview</button></div>
        <ErrorText :error="preview.error" />
        <div role="status"><FactList v-if="facts" class="card" :facts /></div>
      </form>
      <small v-else class="muted">No event has come yet.</small>
    </ResourceView>
  </PageSection>
</template>

<style scoped>
.card {
  padding: 0.875rem;
}
</style>
