<script setup lang="ts">
import NameAvatar from '@/ui/NameAvatar.vue'
import { useWorkspace } from '@/workspace/useWorkspace'

defineProps<{ id: string; names: string[]; active: number }>()
defineEmits<{ pick: [index: number] }>()
const { roster } = useWorkspace()
</script>

<template>
  <ul :id class="menu" role="listbox" aria-label="Names" @mousedown.prevent>
    <li
      v-for="(name, index) in names"
      :id="`${id}-${index}`"
      :key="name"
      class="menu-item"
      role="option"
      :aria-selected="index === active"
      @click="$emit('pick', index)"
    >
      <NameAvatar :name :agent="!roster.people.includes(name)" small />
      <span class="truncated">{{ name }}</span>
    </li>
  </ul>
</template>

<style scoped>
ul {
  position: absolute;
  bottom: calc(100% + 0.375rem);
  left: 0;
  width: min(100%, 18rem);
}
</style>
