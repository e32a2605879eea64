<script setup lang="ts">
import { ref } from 'vue'
import { answer, api } from '@/api/client'
import { useResource } from '@/api/useResource'
import { confirm } from '@/ui/confirm'
import FactList from '@/ui/FactList.vue'
import ItemList from '@/ui/ItemList.vue'
import ItemRow from '@/ui/ItemRow.vue'
import ModalDialog from '@/ui/ModalDialog.vue'
import NameAvatar from '@/ui/NameAvatar.vue'
import PageSection from '@/ui/PageSection.vue'
import ResourceView from '@/ui/ResourceView.vue'
import StatusPill from '@/ui/StatusPill.vue'
import { useWorkspace } from '@/workspace/useWorkspace'
import InvitationList from './InvitationList.vue'

const { me } = useWorkspace()
const people = useResource(() => answer(api.GET('/people')))
const leftBehind = ref<Record<string, string>>()

function remove(name: string): void {
  async function work(): Promise<void> {
    const { minds, bus_tokens } = await answer(api.DELETE('/people/{name}', { params: { path: { name } } }))
    people.refresh()
    if (!minds.length && !bus_tokens.length) return
    leftBehind.value = {
      Minds: minds.map((mind) => mind.name).join(', '),
      'Bus tokens': bus_tokens.map(({ id }) => id).join(', '),
    }
  }
  confirm({ title: `Remove ${name}?`, text: 'Their access ends at once. Their messages stay.', label: 'Remove', work })
}
</script>

<template>
  <PageSection title="People" lead="Each of them can read everything in this workspace.">
    <ResourceView v-slot="{ data }" :resource="people">
      <ItemList v-slot="{ item }" :items="data.people" :key-of="({ name }) => name">
        <ItemRow :name="item.name">
          <template #icon><NameAvatar :name="item.name" /></template>
          <template #badges><StatusPill v-if="item.owner" tone="accent">Owner</StatusPill></template>
          {{ item.email }}
          <template v-if="me.owner && !item.owner" #actions
            ><button class="button" @click="remove(item.name)">Remove</button></template
          >
        </ItemRow>
      </ItemList>
    </ResourceView>
  </PageSection>
  <InvitationList v-if="me.owner" />
  <ModalDialog v-if="leftBehind" title="These keys still work" @close="leftBehind = undefined">
    <p class="muted">The person you removed made them, and may have kept copies. Replace or revoke them.</p>
    <FactList :facts="leftBehind" />
  </ModalDialog>
</template>
