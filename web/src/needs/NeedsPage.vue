<script setup lang="ts">
import { CircleCheck } from '@lucide/vue'
import QuestionItem from '@/questions/QuestionItem.vue'
import ActionButton from '@/ui/ActionButton.vue'
import EmptyState from '@/ui/EmptyState.vue'
import ItemList from '@/ui/ItemList.vue'
import ItemRow from '@/ui/ItemRow.vue'
import PageBody from '@/ui/PageBody.vue'
import RelativeTime from '@/ui/RelativeTime.vue'
import ResourceView from '@/ui/ResourceView.vue'

import PageHeader from '@/workspace/PageHeader.vue'
import { useWorkspace } from '@/workspace/useWorkspace'

const { needs } = useWorkspace()
needs.refresh()

async function settle(work: () => Promise<unknown>): Promise<void> {
  await work()

  needs.refresh()
}
</script>

<template>
  <PageHeader title="Needs you" />
  <PageBody>
    <ResourceView v-slot="{ data }" :resource="needs">
      <EmptyState v-if="!data.length" :icon="CircleCheck" title="Nothing needs you">
        Agents' questions wait here, and so does whatever has failed.
      </EmptyState>
      <ItemList v-slot="{ item }" :items="data" :key-of="({ key }) => key">
        <QuestionItem v-if="'question' in item" :question="item.question" />
        <ItemRow v-else :name="item.title" :to="item.to">
          <template #icon><component :is="item.icon" class="muted" :size="18" /></template>
          <RelativeTime :at="item.at" /> · {{ item.detail }}
          <template #actions>
            <ActionButton v-for="{ label, work } in item.actions" :key="label" :work="() => settle(work)">{{
              label
            }}</ActionButton>
          </template>
        </ItemRow>
      </ItemList>
    </ResourceView>
  </PageBody>
</template>
