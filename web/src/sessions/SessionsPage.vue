<script setup lang="ts">
import { Plus, Zap } from '@lucide/vue'
import { ref, watch } from 'vue'
import { answer, api } from '@/api/client'
import { useLiveResource } from '@/live/useLiveResource'
import EmptyState from '@/ui/EmptyState.vue'
import { formatKeyword } from '@/ui/format'
import ItemList from '@/ui/ItemList.vue'
import ItemRow from '@/ui/ItemRow.vue'
import NameAvatar from '@/ui/NameAvatar.vue'
import PageBody from '@/ui/PageBody.vue'
import PageTurner from '@/ui/PageTurner.vue'
import RelativeTime from '@/ui/RelativeTime.vue'
import ResourceView from '@/ui/ResourceView.vue'
import StatusPill from '@/ui/StatusPill.vue'
import TabLinks from '@/ui/TabLinks.vue'
import PageHeader from '@/workspace/PageHeader.vue'
import { useWorkspace } from '@/workspace/useWorkspace'
import ConversationDialog from './ConversationDialog.vue'
import { TABS } from './tabs'

const PAGE = 30

const { feed } = useWorkspace()
const offset = ref(0)
const isStarting = ref(false)
const sessions = useLiveResource(
  () => answer(api.GET('/sessions', { params: { query: { limit: PAGE, offset: offset.value } } })),
  {
    on: [feed.connected, feed.message, feed.session],
  },
)
watch(offset, sessions.refresh)
</script>

<template>
  <PageHeader title="Sessions"
    ><button class="button primary" @click="isStarting = true"><Plus :size="15" /> New conversation</button></PageHeader
  >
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
            <template #badges>
              <StatusPill v-if="item.running" tone="accent">Running</StatusPill>
              <StatusPill
                v-else-if="item.last_run && item.last_run.status !== 'done'"
                :tone="item.last_run.status === 'failed' ? 'danger' : 'neutral'"
                >{{ formatKeyword(item.last_run.status) }}</StatusPill
              >
            </template>
            {{ item.profile }} · <RelativeTime :at="item.last_active_at" />
          </ItemRow>
        </ItemList>
        <PageTurner v-model="offset" :size="PAGE" :has-more="data.has_more" />
      </div>
    </ResourceView>
  </PageBody>
  <ConversationDialog v-if="isStarting" @close="isStarting = false" />
</template>
