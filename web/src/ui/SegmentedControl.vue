<script setup lang="ts" generic="Value extends string">
import { useId } from 'vue'

defineProps<{ label: string; options: (readonly [value: Value, text: string])[] }>()
const value = defineModel<Value>({ required: true })
const name = useId()
</script>

<template>
  <div class="segments" role="radiogroup" :aria-label="label">
    <label v-for="[each, text] in options" :key="each">
      <input v-model="value" type="radio" :name :value="each" />
      {{ text }}
    </label>
  </div>
</template>

<style scoped>
.segments {
  display: flex;
  width: fit-content;
  max-width: 100%;
  overflow-x: auto;
  padding: 0.1875rem;
  border-radius: calc(var(--radius) + 0.125rem);
  background: var(--hover);
  scrollbar-width: none;
}

label {
  position: relative;
  padding: 0 0.75rem;
  border-radius: calc(var(--radius) - 0.0625rem);
  color: var(--muted);
  font-size: var(--medium);
  font-weight: 500;
  line-height: calc(var(--control-height) - 0.375rem);
  white-space: nowrap;
}

label:has(:checked) {
  background: light-dark(#fff, #3a4047);
  box-shadow: 0 1px 2px #0000001f;
  color: var(--text);
}

input {
  position: absolute;
  inset: 0;
  width: 100%;
  height: 100%;
  border-radius: inherit;
  appearance: none;
  cursor: pointer;
}
</style>
