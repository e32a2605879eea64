<script setup lang="ts">
import { SendHorizontal } from '@lucide/vue'
import { ref, watch } from 'vue'
import { useRoute } from 'vue-router'
import { answer, api } from '@/api/client'
import type { Schemas } from '@/api/types'
import { useLiveResource } from '@/live/useLiveResource'
import ActionButton from '@/ui/ActionButton.vue'
import EmptyState from '@/ui/EmptyState.vue'
import { formatKeyword } from '@/ui/format'
import ItemList from '@/ui/ItemList.vue'
import ItemRow from '@/ui/ItemRow.vue'
import PageBody from '@/ui/PageBody.vue'
import PageTurner from '@/ui/PageTurner.vue'
import RelativeTime from '@/ui/RelativeTime.vue'
import ResourceView from '@/ui/ResourceView.vue'
import SegmentedControl from '@/ui/SegmentedControl.vue'
import StatusPill, { type Tone } from '@/ui/StatusPill.vue'
import TabLinks from '@/ui/TabLinks.vue'
import PageHeader from '@/workspace/PageHeader.vue'
import { useWorkspace } from '@/workspace/useWorkspace'
import { TABS } from './tabs'

const PAGE = 30
const TONES: Record<Schemas['OutboxStatus'], Tone> = { pending: 'warning', sent: 'accent', failed: 'danger' }
const FILTERS = (['all', 'pending', 'sent', 'failed'] as const).map((each) => [each, formatKeyword(each)] as const)

const { feed } = useWorkspace()
const asked = useRoute().query
const filter = ref(FILTERS.find(([status]) => status === asked.status)?.[0] ?? 'all')
const offset = ref(0)

const outbox = useLiveResource(
  () => {
    const query = { status: filter.value === 'all' ? undefined : filter.value, limit: PAGE, offset: offset.value }
    return answer(api.GET('/outbox', { params: { query } }))
  },
  { on: [feed.connected], everyMs: 4000 },
)
watch(filter, () => (offset.value = 0))
watch([filter, offset], outbox.refresh)

const retry = (id: number) => api.POST('/outbox/{id}/retry', { params: { path: { id } } }).then(outbox.refresh)
</script>

<template>
  <PageHeader title="Outbox" subtitle="What goes outside, and whether it arrived" />
  <TabLinks label="Sessions and events" :tabs="TABS" />
  <PageBody>
    <div class="stack">
      <SegmentedControl v-model="filter" label="Status" :options="FILTERS" />
      <ResourceView v-slot="{ data }" :resource="outbox">
        <EmptyState v-if="!data.count" :icon="SendHorizontal" title="Nothing here">
          Answers to other services, webhooks and notifications leave through the outbox.
        </EmptyState>
        <ItemList v-slot="{ item }" :items="data.items" :key-of="({ id }) => id">
          <ItemRow :name="`To ${item.to}`" :to="item.message_id ? `/messages/${item.message_id}` : undefined">
            <template #badges
              ><StatusPill :tone="TONES[item.status]">{{ formatKeyword(item.status) }}</StatusPill></template
            >
            <RelativeTime :at="item.created_at" />
            <template v-if="item.parts > 1"> · {{ item.parts_sent }} of {{ item.parts }} parts</template>
            <template v-if="item.error"> · {{ item.error }}</template>
            <template v-if="item.error && item.next_try_at">
              · next try <RelativeTime :at="item.next_try_at"
            /></template>
            <template v-if="item.error" #actions
              ><ActionButton :work="() => retry(item.id)">Retry</ActionButton></template
            >
          </ItemRow>
        </ItemList>
        <PageTurner v-model="offset" :size="PAGE" :has-more="data.has_more" />
      </ResourceView>
    </div>
  </PageBody>
</template>
