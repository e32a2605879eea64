<script setup lang="ts">
import { answer, api } from '@/api/client'
import { useResource } from '@/api/useResource'
import PageSection from '@/ui/PageSection.vue'
import ResourceView from '@/ui/ResourceView.vue'
import DayChart from './DayChart.vue'

const days = useResource(async () => (await answer(api.GET('/usage'))).days)
</script>

<template>
  <PageSection title="Usage" lead="The last 30 days. A day ends at midnight UTC, as the token budget does.">
    <ResourceView v-slot="{ data }" :resource="days">
      <DayChart title="Events" :days="data.map(({ day, events }) => ({ day, parts: [events] }))" />
      <DayChart
        title="Tokens"
        :legend="['input', 'output']"
        :days="data.map(({ day, input_tokens, output_tokens }) => ({ day, parts: [input_tokens, output_tokens] }))"
      />
    </ResourceView>
  </PageSection>
</template>
