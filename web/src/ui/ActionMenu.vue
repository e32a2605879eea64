<script setup lang="ts">
import { Ellipsis } from '@lucide/vue'
import { defineAsyncComponent, ref, useTemplateRef } from 'vue'
import type { MenuItem } from './menu'

// A transcript has a menu on every row, so each is only a button until it is used.
const MenuPopup = defineAsyncComponent(() => import('./MenuPopup.vue'))

defineProps<{ label: string; items: MenuItem[] }>()
const button = useTemplateRef('button')
const isOpen = ref<boolean>()
</script>

<template>
  <button
    ref="button"
    type="button"
    class="icon-button"
    :aria-label="label"
    aria-haspopup="menu"
    :aria-expanded="isOpen ?? false"
    @click="isOpen = !isOpen"
  >
    <Ellipsis :size="17" />
  </button>
  <MenuPopup v-if="isOpen !== undefined && button" v-model:open="isOpen" :label :items :button />
</template>
