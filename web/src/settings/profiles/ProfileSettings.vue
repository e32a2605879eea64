<script setup lang="ts">
import { MessageSquare, Pencil, Plus, Trash2 } from '@lucide/vue'
import { ref } from 'vue'
import { answer, api } from '@/api/client'
import type { Schemas } from '@/api/types'
import { useResource } from '@/api/useResource'
import ConversationDialog from '@/sessions/ConversationDialog.vue'
import ActionMenu from '@/ui/ActionMenu.vue'
import type { MenuItem } from '@/ui/menu'
import CodeBox from '@/ui/CodeBox.vue'
import { confirm } from '@/ui/confirm'
import { counted } from '@/ui/format'
import ItemList from '@/ui/ItemList.vue'
import ItemRow from '@/ui/ItemRow.vue'
import NameAvatar from '@/ui/NameAvatar.vue'
import PageSection from '@/ui/PageSection.vue'
import ResourceView from '@/ui/ResourceView.vue'
import StatusPill from '@/ui/StatusPill.vue'
import ProfileDialog from './ProfileDialog.vue'

const profiles = useResource(() => answer(api.GET('/profiles')))
const editing = ref<{ profile?: Schemas['Profile'] }>()
const partner = ref<string>()

function actionsOn(profile: Schemas['Profile']): MenuItem[] {
  const { name } = profile
  const work = () => api.DELETE('/profiles/{name}', { params: { path: { name } } }).then(profiles.refresh)
  const remove = () =>
    confirm({ title: `Delete ${name}?`, text: 'Its prompt is lost. Its sessions stay.', label: 'Delete', work })
  return [
    { label: 'Start a conversation', icon: MessageSquare, run: () => (partner.value = name) },
    { label: 'Edit', icon: Pencil, run: () => (editing.value = { profile }) },
    { label: 'Delete', icon: Trash2, danger: true, run: remove },
  ]
}
</script>

<template>
  <PageSection
    title="Profiles"
    lead="A profile answers sessions: a model, with a prompt and tools. Any mind can answer too, by its name."
  >
    <template #actions>
      <button v-if="profiles.data?.models.length" class="button primary" @click="editing = {}">
        <Plus :size="15" /> New profile
      </button>
    </template>
    <ResourceView v-slot="{ data }" :resource="profiles">
      <CodeBox
        v-if="!data.models.length"
        label="This hub has no model yet. To give it one, start it like this"
        code="synapse-hub serve --model ollama/qwen3"
      />
      <ItemList v-slot="{ item }" :items="data.profiles" :key-of="({ name }) => name">
        <ItemRow :name="item.name">
          <template #icon><NameAvatar :name="item.name" agent /></template>
          <template #badges>
            <StatusPill>{{ item.model }}</StatusPill>
            <StatusPill v-if="item.tools.length">{{ counted(item.tools.length, 'tool') }}</StatusPill>
          </template>
          {{ item.description }}
          <template #actions><ActionMenu :label="`Manage ${item.name}`" :items="actionsOn(item)" /></template>
        </ItemRow>
      </ItemList>
      <ProfileDialog
        v-if="editing"
        :profile="editing.profile"
        :offer="data"
        @saved="profiles.refresh"
        @close="editing = undefined"
      />
    </ResourceView>
  </PageSection>
  <ConversationDialog v-if="partner" :profile="partner" @close="partner = undefined" />
</template>
