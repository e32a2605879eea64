<script setup lang="ts">
import { DropdownMenuContent, DropdownMenuItem, DropdownMenuPortal, DropdownMenuRoot } from 'reka-ui'
import type { MenuItem } from './menu'

const { button } = defineProps<{ label: string; items: MenuItem[]; button: HTMLElement }>()
const isOpen = defineModel<boolean>('open', { required: true })
let chosen: MenuItem | undefined

/** The button closes the menu by itself. */
function spareButton(event: Event): void {
  if (button.contains(event.target as Node)) event.preventDefault()
}

/** The chosen item runs once the button has the focus back, so that it can move the focus on. */
function onClosed(event: Event): void {
  event.preventDefault()
  setTimeout(() => {
    if (document.activeElement === document.body) button.focus()
    chosen?.run()
    chosen = undefined
  })
}
</script>

<template>
  <DropdownMenuRoot v-model:open="isOpen" :modal="false">
    <DropdownMenuPortal>
      <DropdownMenuContent
        class="menu"
        align="end"
        :aria-label="label"
        :reference="button"
        :side-offset="4"
        :collision-padding="8"
        @interact-outside="spareButton"
        @close-auto-focus="onClosed"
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
