<script setup lang="ts">
import { Check, CheckCheck, CircleAlert, Clock } from '@lucide/vue'
import { useElementVisibility } from '@vueuse/core'
import { useTemplateRef } from 'vue'
import type { Message } from '@/api/types'
import { useDeliveries } from './useDeliveries'

const props = defineProps<{ message: Message }>()
const groups = useDeliveries(() => props.message, useElementVisibility(useTemplateRef('mark')))

const ICONS = { unconfirmed: CircleAlert, waiting: Clock, handed_over: Check, acknowledged: CheckCheck }
</script>

<template>
  <p ref="mark" class="mark">
    <span v-for="{ state, text, recipients } in groups" :key="state" :class="state" :title="recipients.join(', ')">
      <component :is="ICONS[state]" :size="13" /> {{ text }}
    </span>
    <span v-if="groups?.length === 0"><Check :size="13" /> Stored</span>
  </p>
</template>

<style scoped>
.mark {
  display: flex;
  flex-wrap: wrap;
  column-gap: 0.75rem;
  min-width: 1rem;
  min-height: 1lh;
  color: var(--muted);
  font-size: var(--tiny);
}

span {
  display: flex;
  align-items: center;
  gap: 0.25rem;
}

.acknowledged svg {
  color: var(--accent);
}

.unconfirmed {
  color: var(--danger);
}
</style>
