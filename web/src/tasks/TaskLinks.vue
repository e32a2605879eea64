<script setup lang="ts">
import { Circle, CircleCheck } from '@lucide/vue'
import { formatKeyword } from '@/ui/format'
import ItemList from '@/ui/ItemList.vue'
import ItemRow from '@/ui/ItemRow.vue'
import PageSection from '@/ui/PageSection.vue'
import { taskPath } from '@/workspace/places'
import { isFinished, type Task } from './board'

defineProps<{ title: string; ids: string[]; all: Map<string, Task> }>()
</script>

<template>
  <PageSection v-if="ids.length" :title>
    <ItemList v-slot="{ item: id }" :items="ids" :key-of="String">
      <ItemRow :name="all.get(id)?.title ?? id" :to="all.has(id) ? taskPath(id) : undefined">
        <template #icon
          ><component :is="isFinished(all.get(id)) ? CircleCheck : Circle" class="muted" :size="18"
        /></template>
        {{ id }} · {{ formatKeyword(all.get(id)?.status ?? 'not on the board') }}
      </ItemRow>
    </ItemList>
  </PageSection>
</template>
