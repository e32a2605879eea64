<script setup lang="ts">
import { Pencil } from '@lucide/vue'
import { computed, ref, watch } from 'vue'
import { answer, api } from '@/api/client'
import { useAction } from '@/api/useAction'
import { useResource } from '@/api/useResource'
import MarkdownText from '@/chat/markdown/MarkdownText.vue'
import ErrorText from '@/ui/ErrorText.vue'
import FactList from '@/ui/FactList.vue'
import { formatKeyword, formatMoment } from '@/ui/format'
import PageBody from '@/ui/PageBody.vue'
import PageSection from '@/ui/PageSection.vue'
import ResourceView from '@/ui/ResourceView.vue'
import SelectField from '@/ui/SelectField.vue'
import PageHeader from '@/workspace/PageHeader.vue'
import type { Task } from './board'
import ClaimRow from './ClaimRow.vue'
import ReceiptCard from './ReceiptCard.vue'
import TaskDialog from './TaskDialog.vue'
import TaskLinks from './TaskLinks.vue'
import TaskNotes from './TaskNotes.vue'
import { useBoard } from './useBoard'

const STATUSES = (['open', 'in_progress', 'blocked', 'done', 'cancelled'] as const).map(
  (each) => [each, formatKeyword(each)] as const,
)

const { id } = defineProps<{ id: string }>()
const params = { path: { task_id: id } }

const board = useBoard()
const detail = useResource(() => answer(api.GET('/tasks/{task_id}', { params })))
watch(() => board.data, detail.refresh)

/** Absent if it was claimed, but never put on the board. */
const task = computed(() => board.data?.tasks.get(id))
const dependents = computed(() =>
  [...(board.data?.tasks.values() ?? [])].filter(({ depends_on }) => depends_on.includes(id)),
)
const isEditing = ref(false)

const status = ref<Task['status']>('open')
watch(task, (present) => present && (status.value = present.status))
const saveStatus = useAction(() =>
  api.PATCH('/tasks/{task_id}', { params, body: { status: status.value } }).finally(board.refresh),
)
</script>

<template>
  <PageHeader :title="task?.title ?? id" :subtitle="task && id">
    <button v-if="task" class="button" @click="isEditing = true"><Pencil :size="14" /> Edit</button>
  </PageHeader>
  <PageBody>
    <template v-if="task && board.data">
      <div class="stack">
        <div class="fields">
          <SelectField v-model="status" label="Status" :options="STATUSES" @change="saveStatus.run" />
        </div>
        <ErrorText :error="saveStatus.error" />
        <MarkdownText v-if="task.description" :text="task.description" />
        <FactList
          :facts="{
            Project: task.project,
            'Suggested owner': task.suggested_owner,
            Added: `${formatMoment(task.created_at)} by ${task.created_by}`,
          }"
        />
      </div>
      <TaskLinks title="Depends on" :ids="task.depends_on" :all="board.data.tasks" />
      <TaskLinks title="Needed by" :ids="dependents.map(({ task_id }) => task_id)" :all="board.data.tasks" />
    </template>
    <ResourceView v-slot="{ data }" :resource="detail">
      <PageSection v-if="data.claim" title="Claim">
        <ClaimRow class="card" :claim="data.claim" />
        <FactList :facts="{ Note: data.claim.note, Checkpoint: data.claim.checkpoint }" />
      </PageSection>
      <PageSection v-if="data.receipts.length" title="Release receipts">
        <ReceiptCard v-for="(receipt, index) in data.receipts.toReversed()" :key="index" :receipt />
      </PageSection>
      <TaskNotes :id :notes="data.notes" @added="detail.refresh" />
    </ResourceView>
  </PageBody>
  <TaskDialog v-if="isEditing" :task @saved="board.refresh" @close="isEditing = false" />
</template>
