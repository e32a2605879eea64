<script setup lang="ts">
import { computed } from 'vue'
import ActionButton from '@/ui/ActionButton.vue'
import ErrorText from '@/ui/ErrorText.vue'
import { useWorkspace } from '@/workspace/useWorkspace'

/** Under an answer that did not reach its service, which would otherwise look sent. */
const { messageId } = defineProps<{ messageId: number }>()
const { needs } = useWorkspace()

const failure = computed(() =>
  needs.data?.filter((need) => 'actions' in need).find(({ replyId }) => replyId === messageId),
)
</script>

<template>
  <div v-if="failure" class="cluster">
    <ErrorText :error="`Not delivered: ${failure.detail}`" />
    <ActionButton v-for="{ label, work } in failure.actions" :key="label" :work="() => work().then(needs.refresh)">{{
      label
    }}</ActionButton>
  </div>
</template>

<style scoped>
.cluster {
  margin: 0.25rem 0 0 calc(var(--avatar-size) + 0.75rem);
}
</style>
