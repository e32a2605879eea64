<script setup lang="ts">
import { Copy, Pencil, Plus, Trash2, Webhook } from '@lucide/vue'
import { ref } from 'vue'
import { answer, api } from '@/api/client'
import type { Schemas } from '@/api/types'
import { useResource } from '@/api/useResource'
import ActionMenu from '@/ui/ActionMenu.vue'
import type { MenuItem } from '@/ui/menu'
import CodeBox from '@/ui/CodeBox.vue'
import { confirm } from '@/ui/confirm'
import ItemList from '@/ui/ItemList.vue'
import ItemRow from '@/ui/ItemRow.vue'
import PageSection from '@/ui/PageSection.vue'
import ResourceView from '@/ui/ResourceView.vue'
import StatusPill from '@/ui/StatusPill.vue'
import { useCopy } from '@/ui/useCopy'
import SecretDialog from '../SecretDialog.vue'
import { KINDS } from './kinds'
import SourceDialog from './SourceDialog.vue'

type Source = Schemas['SourceInfo']

const sources = useResource(() => answer(api.GET('/sources')))
const editing = ref<{ source?: Source }>()
const issued = ref<Schemas['IssuedSource']>()
const copy = useCopy()
const addressOf = ({ path }: Source): string => location.origin + path

function onSaved(made?: Schemas['IssuedSource']): void {
  issued.value = made
  sources.refresh()
}

function actionsOn(source: Source): MenuItem[] {
  const { name } = source
  const work = () => api.DELETE('/sources/{name}', { params: { path: { name } } }).then(sources.refresh)
  const remove = () =>
    confirm({ title: `Delete ${name}?`, text: 'Its address stops taking webhooks at once.', label: 'Delete', work })
  return [
    { label: 'Copy address', icon: Copy, run: () => copy(addressOf(source)) },
    { label: 'Edit', icon: Pencil, run: () => (editing.value = { source }) },
    { label: 'Delete', icon: Trash2, danger: true, run: remove },
  ]
}
</script>

<template>
  <PageSection title="Sources" lead="The places that events come from. Each has an address and a secret of its own.">
    <template #actions
      ><button class="button primary" @click="editing = {}"><Plus :size="15" /> New source</button></template
    >
    <ResourceView v-slot="{ data }" :resource="sources">
      <ItemList v-slot="{ item }" :items="data.sources" :key-of="({ name }) => name" empty="No sources yet.">
        <ItemRow :name="item.name">
          <template #icon><Webhook class="muted" :size="18" /></template>
          <template #badges
            ><StatusPill>{{ KINDS[item.kind]?.name ?? item.kind }}</StatusPill></template
          >
          {{ item.path }} <template v-if="item.profile">· answered by {{ item.profile }}</template>
          <template #actions><ActionMenu :label="`Manage ${item.name}`" :items="actionsOn(item)" /></template>
        </ItemRow>
      </ItemList>
    </ResourceView>
  </PageSection>
  <SourceDialog v-if="editing" :source="editing.source" @saved="onSaved" @close="editing = undefined" />
  <SecretDialog v-else-if="issued" :title="`The secret of ${issued.name}`" @close="issued = undefined">
    <CodeBox label="Secret" :code="issued.secret" />
    <CodeBox label="Address" :code="addressOf(issued)" />
    <p class="muted">{{ KINDS[issued.kind]?.setup }}</p>
  </SecretDialog>
</template>
