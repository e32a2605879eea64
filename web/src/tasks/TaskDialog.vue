<script setup lang="ts">
import { reactive } from 'vue'
import { api } from '@/api/client'
import FormDialog from '@/ui/FormDialog.vue'
import TextField from '@/ui/TextField.vue'
import type { Task } from './board'

/** Declares a task, or with `task` changes that one. */
const { task } = defineProps<{ task?: Task }>()
const emit = defineEmits<{ saved: [] }>()

// As it was when the form opened, so that a change made meanwhile is not overwritten.
const expected_version = task?.version ?? 0
const form = reactive({
  task_id: task?.task_id ?? '',
  title: task?.title ?? '',
  description: task?.description ?? '',
  depends_on: task?.depends_on.join(', ') ?? '',
  suggested_owner: task?.suggested_owner ?? '',
})

async function save(): Promise<void> {
  const { task_id, ...fields } = form
  const body = { ...fields, depends_on: form.depends_on.split(','), expected_version }
  if (task) await api.PATCH('/tasks/{task_id}', { params: { path: { task_id } }, body })
  else await api.POST('/tasks', { body: { task_id, ...body } })
  emit('saved')
}
</script>

<template>
  <FormDialog
    :title="task ? `Edit ${task.task_id}` : 'New task'"
    :submit-label="task ? 'Save' : 'Add task'"
    :work="save"
  >
    <TextField v-model="form.title" label="Title" required />
    <TextField
      v-if="!task"
      v-model="form.task_id"
      label="Id"
      hint="What agents claim it by, such as fix-login."
      required
    />
    <TextField v-model="form.description" label="Description" :rows="4" />
    <TextField v-model="form.depends_on" label="Depends on" hint="Ids of other tasks, with commas between." />
    <TextField v-model="form.suggested_owner" label="Suggested owner" />
  </FormDialog>
</template>
