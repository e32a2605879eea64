<script setup lang="ts">
import { Ellipsis } from '@lucide/vue'
import {
  DropdownMenuContent,
  DropdownMenuItem,
  DropdownMenuPortal,
  DropdownMenuRoot,
  DropdownMenuTrigger,
} from 'reka-ui'
import type { Component } from 'vue'

export interface MenuItem {
  label: string
  icon: Component
  danger?: boolean
  run(): unknown
}

defineProps<{ label: string; items: MenuItem[] }>()

// The chosen item runs once the menu has handed the focus back, so that it can move the focus on.
let chosen: MenuItem | undefined
function runChosen(): void {
  setTimeout(() => {
    chosen?.run()
    chosen = undefined
  })
}
</script>

<template>
  <DropdownMenuRoot :modal="false">
    <DropdownMenuTrigger class="icon-button" :aria-label="label"><Ellipsis :size="17" /></DropdownMenuTrigger>
    <DropdownMenuPortal>
      <DropdownMenuContent
        class="menu"
        align="end"
        :side-offset="4"
        :collision-padding="8"
        @close-auto-focus="runChosen"
      >
        <DropdownMenuItem
          v-for="item in items"
          :key="item.label"
          class="menu-item"
          :class="{ danger: item.danger }"
          @select="chosen = item"
        >
          <component :is="item.icon" :size="15" /> {{ item.label }}
        </DropdownMenuItem>
      </DropdownMenuContent>
    </DropdownMenuPortal>
  </DropdownMenuRoot>
</template>
