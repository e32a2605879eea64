<script setup lang="ts" generic="Value extends string | number | null">
import { ChevronDown } from '@lucide/vue'
import FieldFrame from './FieldFrame.vue'

defineProps<{ label: string; hint?: string; options: (readonly [value: Value, text: string])[] }>()
const value = defineModel<Value>({ required: true })
</script>

<template>
  <FieldFrame v-slot="control" :label :hint>
    <div class="select">
      <select v-model="value" v-bind="control">
        <option v-for="[each, text] in options" :key="String(each)" :value="each">{{ text }}</option></select
      ><ChevronDown class="muted" :size="16" />
    </div>
  </FieldFrame>
</template>

<style scoped>
.select {
  position: relative;
}

select {
  padding-right: 2.25rem;
  text-overflow: ellipsis;
  appearance: none;
}

svg {
  position: absolute;
  top: 0;
  right: 0.75rem;
  height: 100%;
  pointer-events: none;
}
</style>
