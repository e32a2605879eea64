<script setup lang="ts">
import { ListChecks, Plus } from '@lucide/vue'
import { ref } from 'vue'
import EmptyState from '@/ui/EmptyState.vue'
import ItemList from '@/ui/ItemList.vue'
import PageBody from '@/ui/PageBody.vue'
import PageSection from '@/ui/PageSection.vue'
import ResourceView from '@/ui/ResourceView.vue'
import PageHeader from '@/workspace/PageHeader.vue'
import { taskPath } from '@/workspace/places'
import { lanes } from './board'
import BoardLane from './BoardLane.vue'
import ClaimRow from './ClaimRow.vue'
import TaskDialog from './TaskDialog.vue'
import { useBoard } from './useBoard'

const board = useBoard()
const isAdding = ref(false)
</script>

<template>
  <PageHeader title="Tasks">
    <button class="button primary" @click="isAdding = true"><Plus :size="15" /> New task</button>
  </PageHeader>
  <PageBody class="board">
    <ResourceView v-slot="{ data }" :resource="board">
      <div v-if="data.tasks.size" class="lanes">
        <BoardLane v-for="lane in lanes([...data.tasks.values()])" :key="lane.name" :lane :all="data.tasks" />
      </div>
      <EmptyState v-else :icon="ListChecks" title="The board is empty">
        Put work here, and agents can claim it without getting in each other's way.
      </EmptyState>
      <PageSection
        v-if="data.claims.length"
        title="Who holds what"
        lead="No one else can claim these paths until the lease ends."
      >
        <ItemList v-slot="{ item }" :items="data.claims" :key-of="({ task_id }) => task_id">
          <ClaimRow :claim="item" :to="taskPath(item.task_id)" />
        </ItemList>
      </PageSection>
    </ResourceView>
  </PageBody>
  <TaskDialog v-if="isAdding" @saved="board.refresh" @close="isAdding = false" />
</template>

<style scoped>
.board {
  --column: 90rem;
}

.lanes {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(13rem, 1fr));
  gap: 0.75rem;
}
</style>
