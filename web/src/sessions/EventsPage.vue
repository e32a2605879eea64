<script setup lang="ts">
import { Webhook } from '@lucide/vue'
import { ref, watch } from 'vue'
import { useRoute } from 'vue-router'
import { answer, api } from '@/api/client'
import type { HubEvent } from '@/api/types'
import { useLiveResource } from '@/live/useLiveResource'
import ActionButton from '@/ui/ActionButton.vue'
import EmptyState from '@/ui/EmptyState.vue'
import { formatKeyword } from '@/ui/format'
import ItemList from '@/ui/ItemList.vue'
import ItemRow from '@/ui/ItemRow.vue'
import ModalDialog from '@/ui/ModalDialog.vue'
import PageBody from '@/ui/PageBody.vue'
import PageTurner from '@/ui/PageTurner.vue'
import RelativeTime from '@/ui/RelativeTime.vue'
import ResourceView from '@/ui/ResourceView.vue'
import SegmentedControl from '@/ui/SegmentedControl.vue'
import StatusPill, { type Tone } from '@/ui/StatusPill.vue'
import TabLinks from '@/ui/TabLinks.vue'
import PageHeader from '@/workspace/PageHeader.vue'
import { useWorkspace } from '@/workspace/useWorkspace'
import EventDetails from './EventDetails.vue'
import { TABS } from './tabs'

const PAGE = 30
const TONES: Record<HubEvent['status'], Tone> = {
  routed: 'accent',
  held: 'warning',
  failed: 'danger',
  ignored: 'neutral',
  pending: 'neutral',
}
const FILTERS = (['all', 'routed', 'held', 'failed', 'ignored'] as const).map(
  (each) => [each, formatKeyword(each)] as const,
)

const { feed } = useWorkspace()
const asked = useRoute().query
const filter = ref(FILTERS.find(([status]) => status === asked.status)?.[0] ?? 'all')
const offset = ref(0)
const openId = ref(Number(asked.open) || undefined)

const events = useLiveResource(
  () => {
    const query = { status: filter.value === 'all' ? undefined : filter.value, limit: PAGE, offset: offset.value }
    return answer(api.GET('/events', { params: { query } }))
  },
  { on: [feed.connected], everyMs: 4000 },
)
watch(filter, () => (offset.value = 0))
watch([filter, offset], events.refresh)

const reopen = (route: '/events/{id}/approve' | '/events/{id}/retry', id: number) =>
  api.POST(route, { params: { path: { id } } }).then(events.refresh)
</script>

<template>
  <PageHeader title="Events" subtitle="What came from outside, and where it went" />
  <TabLinks label="Sessions and events" :tabs="TABS" />
  <PageBody>
    <div class="stack">
      <SegmentedControl v-model="filter" label="Status" :options="FILTERS" />
      <ResourceView v-slot="{ data }" :resource="events">
        <EmptyState v-if="!data.count" :icon="Webhook" title="No events here">
          Each webhook that a <RouterLink to="/settings/sources">source</RouterLink> receives is kept as one.
        </EmptyState>
        <ItemList v-slot="{ item }" :items="data.events" :key-of="({ id }) => id">
          <ItemRow
            :name="`${item.source} · ${item.session_key ?? item.type}`"
            :to="item.session_id ? `/threads/${item.session_id}` : undefined"
          >
            <template #badges
              ><StatusPill :tone="TONES[item.status]">{{ formatKeyword(item.status) }}</StatusPill></template
            >
            <RelativeTime :at="item.received_at" /> <template v-if="item.reason">· {{ item.reason }}</template>
            <template #actions>
              <ActionButton v-if="item.status === 'held'" :work="() => reopen('/events/{id}/approve', item.id)"
                >Allow</ActionButton
              >
              <ActionButton v-if="item.status === 'failed'" :work="() => reopen('/events/{id}/retry', item.id)"
                >Retry</ActionButton
              >
              <button class="button" @click="openId = item.id">Details</button>
            </template>
          </ItemRow>
        </ItemList>
        <PageTurner v-model="offset" :size="PAGE" :has-more="data.has_more" />
      </ResourceView>
    </div>
  </PageBody>
  <ModalDialog v-if="openId" :title="`Event ${openId}`" wide @close="openId = undefined">
    <EventDetails :event-id="openId" />
  </ModalDialog>
</template>
