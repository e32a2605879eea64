<script setup lang="ts">
import { answer, api } from '@/api/client'
import { useResource } from '@/api/useResource'
import ErrorText from '@/ui/ErrorText.vue'
import ModalDialog from '@/ui/ModalDialog.vue'
import ResourceView from '@/ui/ResourceView.vue'

const { name } = defineProps<{ name: string }>()
defineEmits<{ close: [] }>()

const trial = useResource(() => answer(api.POST('/sources/{name}/test', { params: { path: { name } } })))
</script>

<template>
  <ModalDialog :title="`Test of ${name}`" @close="$emit('close')">
    <ResourceView v-slot="{ data }" :resource="trial">
      <ErrorText :error="data.problem ?? undefined" />
      <p v-if="data.account">The token belongs to {{ data.account }}.</p>
      <p>A test event is routed like any other, but its answer stays in the hub.</p>
      <div class="cluster end">
        <RouterLink class="button primary" :to="`/events?open=${data.event_id}`">See where it went</RouterLink>
      </div>
    </ResourceView>
  </ModalDialog>
</template>
