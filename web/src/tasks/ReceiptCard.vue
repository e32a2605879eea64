<script setup lang="ts">
import { computed } from 'vue'
import type { Schemas } from '@/api/types'
import FactList from '@/ui/FactList.vue'
import { formatKeyword } from '@/ui/format'
import StatusPill from '@/ui/StatusPill.vue'

const LISTS = ['evidence', 'known_failures', 'changed_files', 'artifacts', 'generated_artifacts', 'approvals'] as const

const { receipt } = defineProps<{ receipt: Schemas['ReleaseReceipt'] }>()
const facts = computed(() => Object.fromEntries(LISTS.map((list) => [formatKeyword(list), receipt[list]?.join('\n')])))
</script>

<template>
  <div class="card stack">
    <div class="cluster">
      <b>Released by {{ receipt.owner }}</b>
      <StatusPill :tone="receipt.epistemic_status === 'degraded' ? 'danger' : 'neutral'">{{
        formatKeyword(receipt.epistemic_status)
      }}</StatusPill>
      <small class="muted">{{ receipt.epistemic_reasons.join('; ') }}</small>
    </div>
    <FactList :facts />
  </div>
</template>

<style scoped>
.card {
  padding: 0.875rem;
}

b {
  font-weight: 550;
}
</style>
