<script setup lang="ts">
import { ArrowUpRight, Plus } from '@lucide/vue'
import { ref } from 'vue'
import { answer, api } from '@/api/client'
import type { Schemas } from '@/api/types'
import { useResource } from '@/api/useResource'
import CodeBox from '@/ui/CodeBox.vue'
import { confirm } from '@/ui/confirm'
import { formatKeyword } from '@/ui/format'
import ItemList from '@/ui/ItemList.vue'
import ItemRow from '@/ui/ItemRow.vue'
import PageSection from '@/ui/PageSection.vue'
import ResourceView from '@/ui/ResourceView.vue'
import StatusPill from '@/ui/StatusPill.vue'
import SecretDialog from '../SecretDialog.vue'
import WebhookDialog from './WebhookDialog.vue'

const webhooks = useResource(() => answer(api.GET('/webhooks')))
const isAdding = ref(false)
const secret = ref<string>()

function onSaved(made: Schemas['IssuedWebhook']): void {
  secret.value = made.secret
  webhooks.refresh()
}

function remove({ id, origin }: Schemas['WebhookInfo']): void {
  confirm({
    title: `Delete the webhook to ${origin}?`,
    text: 'Nothing more is sent to it.',
    label: 'Delete',
    work: () => api.DELETE('/webhooks/{id}', { params: { path: { id } } }).then(webhooks.refresh),
  })
}
</script>

<template>
  <PageSection title="Outgoing webhooks" lead="The hub tells your own servers of messages, tasks and failures.">
    <template #actions
      ><button class="button" @click="isAdding = true"><Plus :size="15" /> New webhook</button></template
    >
    <ResourceView v-slot="{ data }" :resource="webhooks">
      <ItemList v-slot="{ item }" :items="data.webhooks" :key-of="({ id }) => id" empty="No webhooks yet.">
        <ItemRow :name="item.origin">
          <template #icon><ArrowUpRight class="muted" :size="18" /></template>
          <template #badges><StatusPill v-if="item.disabled" tone="danger">Disabled</StatusPill></template>
          {{ item.disabled ? 'It answered 410 Gone, and gets nothing more.' : formatKeyword(item.topics.join(', ')) }}
          <template #actions><button class="button" @click="remove(item)">Delete</button></template>
        </ItemRow>
      </ItemList>
    </ResourceView>
  </PageSection>
  <WebhookDialog v-if="isAdding" @saved="onSaved" @close="isAdding = false" />
  <SecretDialog v-else-if="secret" title="The secret of your webhook" @close="secret = undefined">
    <CodeBox label="Secret" :code="secret" />
    <p class="muted">With it, any library for Standard Webhooks verifies that a request is from this hub.</p>
  </SecretDialog>
</template>
