<script setup lang="ts">
import { useId } from 'vue'

defineOptions({ inheritAttrs: false })
/** With a `value`, it is one of several that share a list. */
defineProps<{ label: string; hint?: string }>()
const model = defineModel<boolean | string[]>({ required: true })
const id = useId()
</script>

<template>
  <div class="check">
    <input :id v-model="model" type="checkbox" :aria-describedby="hint && `${id}-hint`" v-bind="$attrs" />
    <label :for="id">{{ label }}</label>
    <small v-if="hint" :id="`${id}-hint`" class="muted">{{ hint }}</small>
  </div>
</template>

<style scoped>
.check {
  display: grid;
  grid-template-columns: auto 1fr;
  align-items: center;
  column-gap: 0.625rem;
  font-size: var(--medium);
}

input {
  width: 1rem;
  height: 1rem;
  margin: 0;
  accent-color: var(--accent);
}

label {
  font-weight: 550;
}

small {
  grid-column: 2;
  font-size: var(--small);
}
</style>
