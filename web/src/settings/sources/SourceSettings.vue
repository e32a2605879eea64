<script setup lang="ts">
import { Cable, Copy, FlaskConical, Pencil, Plus, Trash2 } from '@lucide/vue'
import { ref } from 'vue'
import { answer, api } from '@/api/client'
import type { Schemas } from '@/api/types'
import { useResource } from '@/api/useResource'
import ActionMenu from '@/ui/ActionMenu.vue'
import { confirm } from '@/ui/confirm'
import ItemList from '@/ui/ItemList.vue'
import ItemRow from '@/ui/ItemRow.vue'
import type { MenuItem } from '@/ui/menu'
import PageSection from '@/ui/PageSection.vue'
import ResourceView from '@/ui/ResourceView.vue'
import StatusPill from '@/ui/StatusPill.vue'
import { useCopy } from '@/ui/useCopy'
import WebhookList from '../webhooks/WebhookList.vue'
import { addressOf, KINDS } from './kinds'
import SourceDialog from './SourceDialog.vue'
import SourceRecipe from './SourceRecipe.vue'
import SourceTrial from './SourceTrial.vue'

type Source = Schemas['SourceInfo']

const sources = useResource(() => answer(api.GET('/sources')))
const editing = ref<{ source?: Source }>()
const explained = ref<Source>()
const tried = ref<string>()
const copy = useCopy()

function onSaved(made?: Schemas['IssuedSource']): void {
  if (!made?.schedule) explained.value = made
  sources.refresh()
}

function describe({ path, polling, schedule, profile, replies_outward }: Source): string {
  const way = schedule ? `${schedule.cron} (${schedule.time_zone})` : polling ? 'Fetches updates' : path
  return [way, profile && `answered by ${profile}`, replies_outward && 'answers go back'].filter(Boolean).join(' · ')
}

function actionsOn(source: Source): MenuItem[] {
  const [{ name }, address] = [source, addressOf(source)]
  const work = () => api.DELETE('/sources/{name}', { params: { path: { name } } }).then(sources.refresh)
  const remove = () =>
    confirm({
      title: `Delete ${name}?`,
      text: 'No more events come from it. Its sessions stay.',
      label: 'Delete',
      work,
    })
  return [
    ...(address
      ? [
          { label: 'Copy address', icon: Copy, run: () => copy(address) },
          { label: 'How to connect', icon: Cable, run: () => (explained.value = source) },
        ]
      : []),
    { label: 'Send a test event', icon: FlaskConical, run: () => (tried.value = name) },
    { label: 'Edit', icon: Pencil, run: () => (editing.value = { source }) },
    { label: 'Delete', icon: Trash2, danger: true, run: remove },
  ]
}
</script>

<template>
  <PageSection title="Sources" lead="Where events come from: a chat service, a repository, alerts or the clock.">
    <template #actions
      ><button class="button primary" @click="editing = {}"><Plus :size="15" /> New source</button></template
    >
    <ResourceView v-slot="{ data }" :resource="sources">
      <ItemList v-slot="{ item }" :items="data.sources" :key-of="({ name }) => name" empty="No sources yet.">
        <ItemRow :name="item.name">
          <template #icon><component :is="KINDS[item.kind].icon" class="muted" :size="18" /></template>
          <template #badges
            ><StatusPill>{{ KINDS[item.kind].name }}</StatusPill></template
          >
          {{ describe(item) }}
          <template #actions><ActionMenu :label="`Manage ${item.name}`" :items="actionsOn(item)" /></template>
        </ItemRow>
      </ItemList>
    </ResourceView>
  </PageSection>
  <WebhookList />
  <SourceDialog v-if="editing" :source="editing.source" @saved="onSaved" @close="editing = undefined" />
  <SourceRecipe v-else-if="explained" :source="explained" @close="explained = undefined" />
  <SourceTrial v-else-if="tried" :name="tried" @close="tried = undefined" />
</template>
