<script setup lang="ts">
import { Zap } from '@lucide/vue'
import { ref, watch } from 'vue'
import { answer, api } from '@/api/client'
import { useLiveResource } from '@/live/useLiveResource'
import EmptyState from '@/ui/EmptyState.vue'
import ItemList from '@/ui/ItemList.vue'
import ItemRow from '@/ui/ItemRow.vue'
import NameAvatar from '@/ui/NameAvatar.vue'
import PageBody from '@/ui/PageBody.vue'
import PageTurner from '@/ui/PageTurner.vue'
import RelativeTime from '@/ui/RelativeTime.vue'
import ResourceView from '@/ui/ResourceView.vue'
import TabLinks from '@/ui/TabLinks.vue'
import PageHeader from '@/workspace/PageHeader.vue'
import { useWorkspace } from '@/workspace/useWorkspace'
import { TABS } from './tabs'

const PAGE = 30

const { feed } = useWorkspace()
const offset = ref(0)
const sessions = useLiveResource(
  () => answer(api.GET('/sessions', { params: { query: { limit: PAGE, offset: offset.value } } })),
  {
    on: [feed.connected, feed.message],
  },
)
watch(offset, sessions.refresh)
</script>

<template>
  <PageHeader title="Sessions" subtitle="Conversations that continue" />
  <TabLinks label="Sessions and events" :tabs="TABS" />
  <PageBody>
    <ResourceView v-slot="{ data }" :resource="sessions">
      <EmptyState v-if="!data.count" :icon="Zap" title="No sessions yet">
        An event from a <RouterLink to="/settings/sources">source</RouterLink> opens one, and later events continue it.
      </EmptyState>
      <div v-else class="stack">
        <ItemList v-slot="{ item }" :items="data.sessions" :key-of="({ id }) => id">
          <ItemRow :name="item.name" :to="`/threads/${item.id}`">
            <template #icon><NameAvatar :name="item.profile" agent /></template>
            {{ item.profile }} · <RelativeTime :at="item.last_active_at" />
          </ItemRow>
        </ItemList>
        <PageTurner v-model="offset" :size="PAGE" :has-more="data.has_more" />
      </div>
    </ResourceView>
  </PageBody>
</template>
