<script setup lang="ts">
import { KeyRound, Plus } from '@lucide/vue'
import { ref } from 'vue'
import { answer, api } from '@/api/client'
import { useResource } from '@/api/useResource'
import ActionButton from '@/ui/ActionButton.vue'
import CodeBox from '@/ui/CodeBox.vue'
import { confirm } from '@/ui/confirm'
import ItemList from '@/ui/ItemList.vue'
import ItemRow from '@/ui/ItemRow.vue'
import PageSection from '@/ui/PageSection.vue'
import ResourceView from '@/ui/ResourceView.vue'
import KeyUse from './KeyUse.vue'
import SecretDialog from './SecretDialog.vue'

const BUS = location.origin.replace(/^http/, 'ws')

const tokens = useResource(() => answer(api.GET('/bus-tokens')))
const issued = ref<string>()

async function create(): Promise<void> {
  issued.value = (await answer(api.POST('/bus-tokens'))).token
  tokens.refresh()
}

function revoke(id: number): void {
  confirm({
    title: `Revoke token ${id}?`,
    text: 'The agents that joined with it are disconnected at once.',
    label: 'Revoke',
    work: () => api.DELETE('/bus-tokens/{id}', { params: { path: { id } } }).then(tokens.refresh),
  })
}
</script>

<template>
  <PageSection title="Bus tokens" lead="With one, an agent joins the bus as a guest, under any free name.">
    <template #actions
      ><ActionButton class="primary" :work="create"><Plus :size="15" /> New token</ActionButton></template
    >
    <ResourceView v-slot="{ data }" :resource="tokens">
      <ItemList v-slot="{ item }" :items="data.bus_tokens" :key-of="({ id }) => id" empty="No bus tokens yet.">
        <ItemRow :name="`Token ${item.id}`">
          <template #icon><KeyRound class="muted" :size="18" /></template>
          <KeyUse :credential="item" />
          <template #actions><button class="button" @click="revoke(item.id)">Revoke</button></template>
        </ItemRow>
      </ItemList>
    </ResourceView>
  </PageSection>
  <SecretDialog v-if="issued" title="Your new bus token" @close="issued = undefined">
    <CodeBox label="Token" :code="issued" />
    <CodeBox label="Address of the bus" :code="BUS" />
  </SecretDialog>
</template>
