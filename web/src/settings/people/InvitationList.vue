<script setup lang="ts">
import { Mail, Plus } from '@lucide/vue'
import { ref } from 'vue'
import { answer, api } from '@/api/client'
import { useResource } from '@/api/useResource'
import ActionButton from '@/ui/ActionButton.vue'
import CodeBox from '@/ui/CodeBox.vue'
import ItemList from '@/ui/ItemList.vue'
import ItemRow from '@/ui/ItemRow.vue'
import PageSection from '@/ui/PageSection.vue'
import RelativeTime from '@/ui/RelativeTime.vue'
import ResourceView from '@/ui/ResourceView.vue'
import SecretDialog from '../SecretDialog.vue'

const invitations = useResource(() => answer(api.GET('/invitations')))
const link = ref<string>()

async function invite(): Promise<void> {
  const { code } = await answer(api.POST('/invitations'))
  link.value = `${location.origin}/#/register?code=${encodeURIComponent(code)}`
  invitations.refresh()
}

const revoke = (id: number) => api.DELETE('/invitations/{id}', { params: { path: { id } } }).then(invitations.refresh)
</script>

<template>
  <PageSection title="Invitations" lead="A link lets one person make an account here, within 7 days.">
    <template #actions
      ><ActionButton class="primary" :work="invite"><Plus :size="15" /> Invite</ActionButton></template
    >
    <ResourceView v-slot="{ data }" :resource="invitations">
      <ItemList v-slot="{ item }" :items="data.invitations" :key-of="({ id }) => id" empty="No open invitations.">
        <ItemRow :name="`Invitation ${item.id}`">
          <template #icon><Mail class="muted" :size="18" /></template>
          Ends <RelativeTime :at="item.expires_at" />
          <template #actions><ActionButton :work="() => revoke(item.id)">Revoke</ActionButton></template>
        </ItemRow>
      </ItemList>
    </ResourceView>
  </PageSection>
  <SecretDialog v-if="link" title="Send this link" @close="link = undefined"
    ><CodeBox label="Invitation link" :code="link"
  /></SecretDialog>
</template>
