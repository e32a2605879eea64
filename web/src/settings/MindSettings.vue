<script setup lang="ts">
import { KeyRound, Plus, Trash2 } from '@lucide/vue'
import { ref } from 'vue'
import { answer, api } from '@/api/client'
import type { IssuedMind, Schemas } from '@/api/types'
import { useResource } from '@/api/useResource'
import AgentAvatar from '@/minds/AgentAvatar.vue'
import CodingAgentSetup from '@/minds/CodingAgentSetup.vue'
import MindSetup from '@/minds/MindSetup.vue'
import ActionMenu from '@/ui/ActionMenu.vue'
import type { MenuItem } from '@/ui/menu'
import { confirm } from '@/ui/confirm'
import ItemList from '@/ui/ItemList.vue'
import ItemRow from '@/ui/ItemRow.vue'
import PageSection from '@/ui/PageSection.vue'
import ResourceView from '@/ui/ResourceView.vue'
import { agentPath } from '@/workspace/places'
import { useWorkspace } from '@/workspace/useWorkspace'
import KeyUse from './KeyUse.vue'
import SecretDialog from './SecretDialog.vue'

const { roster } = useWorkspace()
const minds = useResource(() => answer(api.GET('/minds')))
const issued = ref<IssuedMind>()
const statusOf = (name: string) => roster.minds.find((mind) => mind.name === name)?.status ?? 'offline'

function actionsOn({ id, name }: Schemas['Mind']): MenuItem[] {
  const params = { path: { id: Number(id) } }
  const renew = async () => (issued.value = await answer(api.POST('/minds/{id}/key', { params })))
  const remove = () => api.DELETE('/minds/{id}', { params }).then(roster.status.refresh)
  const ask = (label: string, title: string, text: string, work: () => Promise<unknown>) => ({
    label,
    run: () => confirm({ label, title, text, work: () => work().then(minds.refresh) }),
  })
  return [
    {
      icon: KeyRound,
      ...ask('Make a new key', `Replace the key of ${name}?`, 'The old key stops working at once.', renew),
    },
    {
      icon: Trash2,
      danger: true,
      ...ask('Remove', `Remove ${name}?`, 'Its messages stay, and its name cannot be used again.', remove),
    },
  ]
}
</script>

<template>
  <PageSection
    title="Minds"
    lead="A mind is an agent with a name and a key. It listens by polling with that key; if the key is lost, make a new one to get the lines to paste."
  >
    <template #actions
      ><RouterLink class="button primary" to="/minds/new"><Plus :size="15" /> New mind</RouterLink></template
    >
    <ResourceView v-slot="{ data }" :resource="minds">
      <ItemList v-slot="{ item }" :items="data.minds" :key-of="({ id }) => id" empty="No minds yet.">
        <ItemRow :name="item.name" :to="agentPath(item.name)">
          <template #icon><AgentAvatar :name="item.name" :status="statusOf(item.name)" /></template>
          <KeyUse :credential="item" />
          <template #actions><ActionMenu :label="`Manage ${item.name}`" :items="actionsOn(item)" /></template>
        </ItemRow>
      </ItemList>
    </ResourceView>
  </PageSection>
  <PageSection
    title="Connect a coding agent"
    lead="This makes its mind for you. Your messages then reach it between two tool calls."
  >
    <CodingAgentSetup />
  </PageSection>
  <SecretDialog v-if="issued" :title="`The new key of ${issued.name}`" @close="issued = undefined"
    ><MindSetup :mind="issued"
  /></SecretDialog>
</template>
