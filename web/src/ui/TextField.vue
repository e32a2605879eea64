<script setup lang="ts">
import { useId } from 'vue'

defineOptions({ inheritAttrs: false })
defineProps<{ label: string; hint?: string }>()
const text = defineModel<string>({ required: true })
const id = useId()
</script>

<template>
  <div class="field">
    <label :for="id">{{ label }}</label>
    <input :id v-model="text" :aria-describedby="hint && `${id}-hint`" autocapitalize="off" v-bind="$attrs" />
    <small v-if="hint" :id="`${id}-hint`">{{ hint }}</small>
  </div>
</template>

<style scoped>
.field {
  display: grid;
  gap: 0.3125rem;
}

label {
  font-size: var(--medium);
  font-weight: 550;
}

input {
  width: 100%;
  height: 2.5rem;
  padding-inline: 0.75rem;
  border: 1px solid var(--line-strong);
  border-radius: var(--radius);
  background: var(--page);
  outline-offset: -1px;
}

small {
  color: var(--muted);
  font-size: var(--small);
}
</style>
