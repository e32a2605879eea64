<script setup lang="ts">
import { ref } from 'vue'
import NameAvatar from '@/ui/NameAvatar.vue'
import RelativeTime from '@/ui/RelativeTime.vue'
import StatusPill from '@/ui/StatusPill.vue'
import { taskPath } from '@/workspace/places'
import { isFinished, type Lane, type Task } from './board'

const STEP = 20

const { all } = defineProps<{ lane: Lane; all: Map<string, Task> }>()
const shown = ref(STEP)
const awaited = (task: Task): string =>
  isFinished(task) ? '' : task.depends_on.filter((id) => !isFinished(all.get(id))).join(', ')
</script>

<template>
  <section :aria-label="lane.name">
    <h2>
      {{ lane.name }} <span class="muted">{{ lane.tasks.length }}</span>
    </h2>
    <RouterLink
      v-for="task in lane.tasks.slice(0, shown)"
      :key="task.task_id"
      class="card"
      :to="taskPath(task.task_id)"
    >
      <small class="muted truncated">{{ [task.project, task.task_id].filter(Boolean).join(' · ') }}</small>
      <span class="title">{{ task.title }}</span>
      <StatusPill v-if="task.status === 'blocked'" tone="danger">Blocked</StatusPill>
      <StatusPill v-else-if="task.status === 'cancelled'">Cancelled</StatusPill>
      <StatusPill v-if="awaited(task)" tone="warning"
        ><span class="truncated">After {{ awaited(task) }}</span></StatusPill
      >
      <small v-if="task.claim" class="holder muted">
        <NameAvatar :name="task.claim.owner" agent />
        <span class="truncated">{{ task.claim.owner }} · ends <RelativeTime :at="task.claim.lease_expires_at" /></span>
      </small>
      <small v-else-if="task.suggested_owner && !isFinished(task)" class="muted truncated"
        >For {{ task.suggested_owner }}</small
      >
    </RouterLink>
    <button v-if="lane.tasks.length > shown" class="button" @click="shown += STEP">Show more</button>
  </section>
</template>

<style scoped>
section {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  align-content: start;
  gap: 0.5rem;
  padding: 0.5rem;
  border-radius: var(--radius-large);
  background: var(--panel);
}

h2 {
  display: flex;
  justify-content: space-between;
  padding: 0.25rem 0.5rem;
  font-size: var(--small);
}

a {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 0.25rem;
  padding: 0.625rem 0.75rem;
  color: inherit;
  text-decoration: none;
}

a:hover {
  border-color: var(--line-strong);
  box-shadow: var(--shadow);
}

small {
  font-size: var(--tiny);
}

.title {
  font-size: var(--medium);
  font-weight: 550;
  line-height: 1.35;
}

.pill {
  justify-self: start;
}

.holder {
  --avatar-size: 1.25rem;

  display: flex;
  align-items: center;
  gap: 0.375rem;
  margin-top: 0.25rem;
}
</style>
