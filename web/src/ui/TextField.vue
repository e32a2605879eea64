<script setup lang="ts" generic="Value extends string | number">
import FieldFrame from './FieldFrame.vue'

defineOptions({ inheritAttrs: false })
/** With `rows`, it takes several lines. */
defineProps<{ label: string; hint?: string; rows?: number }>()
const value = defineModel<Value>({ required: true })
</script>

<template>
  <FieldFrame v-slot="control" :label :hint>
    <textarea v-if="rows" v-model="value" :rows v-bind="{ ...control, ...$attrs }" />
    <input v-else v-model="value" autocapitalize="off" autocomplete="off" v-bind="{ ...control, ...$attrs }" />
  </FieldFrame>
</template>
