<script setup lang="ts">
import { CircleAlert, CircleCheck, X } from '@lucide/vue'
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
import { dismiss } from './shortlist'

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
      <EmptyState v-if="!data.items.length && !data.rests.length" :icon="CircleCheck" title="Nothing needs you">
        Agents' questions and approvals wait here, with strangers who wrote and whatever has failed.
      </EmptyState>
      <ItemList v-slot="{ item }" :items="data.items" :key-of="({ key }) => key">
        <QuestionItem v-if="'question' in item" :question="item.question" />
        <ItemRow v-else :name="item.title" :to="item.to">
          <template #icon
            ><span class="emblem" :class="{ failure: item.icon === CircleAlert }"
              ><component :is="item.icon" :size="18" /></span
          ></template>
          <span class="detail"><RelativeTime :at="item.at" /> · {{ item.detail }}</span>
          <template #actions>
            <ActionButton v-for="{ label, work } in item.actions" :key="label" :work="() => settle(work)">{{
              label
            }}</ActionButton>
            <button class="icon-button" aria-label="Dismiss" title="Dismiss" @click="settle(() => dismiss(item))">
              <X :size="16" />
            </button>
          </template>
        </ItemRow>
      </ItemList>
      <div v-if="data.rests.length" class="stack">
        <p v-for="{ text, to } in data.rests" :key="text" class="muted">
          <RouterLink v-if="to" :to>{{ text }}</RouterLink>
          <template v-else>{{ text }}</template>
        </p>
      </div>
    </ResourceView>
  </PageBody>
</template>

<style scoped>
.emblem {
  display: grid;
  place-items: center;
  width: var(--avatar-size);
  height: var(--avatar-size);
  border-radius: var(--radius);
  background: var(--warning-soft);
  color: var(--warning);
}

.failure {
  background: var(--danger-soft);
  color: var(--danger);
}

.detail {
  display: -webkit-box;
  overflow: hidden;
  -webkit-box-orient: vertical;
  -webkit-line-clamp: 3;
}
</style>
