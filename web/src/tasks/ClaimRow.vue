<script setup lang="ts">
import type { Schemas } from '@/api/types'
import { formatKeyword } from '@/ui/format'
import ItemRow from '@/ui/ItemRow.vue'
import NameAvatar from '@/ui/NameAvatar.vue'
import RelativeTime from '@/ui/RelativeTime.vue'
import StatusPill, { type Tone } from '@/ui/StatusPill.vue'
import { describeScope } from './board'

const TONES: Record<Schemas['ClaimStatus'], Tone> = {
  claimed: 'neutral',
  working: 'accent',
  input_required: 'warning',
  done: 'accent',
  failed: 'danger',
}

defineProps<{ claim: Schemas['Claim']; to?: string }>()
</script>

<template>
  <ItemRow :name="`${claim.owner} holds ${claim.task_id}`" :to>
    <template #icon><NameAvatar :name="claim.owner" agent /></template>
    <template #badges
      ><StatusPill :tone="TONES[claim.status]">{{ formatKeyword(claim.status) }}</StatusPill></template
    >
    <code>{{ describeScope(claim) }}</code> · lease ends <RelativeTime :at="claim.lease_expires_at" />
  </ItemRow>
</template>
