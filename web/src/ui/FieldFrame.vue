<script setup lang="ts">
import { useId } from 'vue'

/** A label and a hint around a control, which takes the slot's attributes. */
defineProps<{ label: string; hint?: string }>()
const id = useId()
</script>

<template>
  <div class="field">
    <label :for="id">{{ label }}</label>
    <slot v-bind="{ id, class: 'input', 'aria-describedby': hint && `${id}-hint` }" />
    <small v-if="hint" :id="`${id}-hint`" class="muted">{{ hint }}</small>
  </div>
</template>

<style scoped>
.field {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  align-content: start;
  gap: 0.3125rem;
}

label {
  font-size: var(--medium);
  font-weight: 550;
}
</style>
