<script setup lang="ts">
import { ArrowRight } from '@lucide/vue'
import ClockTime from '@/ui/ClockTime.vue'
import NameAvatar from '@/ui/NameAvatar.vue'

defineProps<{ sender: string; agent?: boolean; at?: number | string; addressee?: string; continues?: boolean }>()
</script>

<template>
  <article :class="{ continues }" :aria-label="sender" tabindex="-1">
    <NameAvatar v-if="!continues" class="avatar" :name="sender" :agent />
    <div class="body">
      <header v-if="!continues">
        <b class="truncated">{{ sender }}</b>
        <template v-if="addressee">
          <ArrowRight class="muted" :size="12" role="img" aria-label="to" />
          <span class="addressee muted truncated">{{ addressee }}</span>
        </template>
        <ClockTime v-if="at" :at />
        <slot name="heading" />
      </header>
      <slot />
    </div>
    <div v-if="$slots.tools" class="tools"><slot name="tools" /></div>
  </article>
</template>

<style scoped>
article {
  position: relative;
  display: grid;
  grid-template-columns: var(--avatar-size) minmax(0, 1fr);
  align-items: start;
  column-gap: 0.75rem;
  margin: 0.625rem -0.5rem 0;
  padding: 0.25rem 0.5rem;
  border-radius: var(--radius);
  outline: 0;
}

.continues {
  margin-top: 0;
  padding-block: 0.125rem;
}

.avatar {
  margin-top: 0.1875rem;
}

.body {
  display: grid;
  grid-column: 2;
  grid-template-columns: minmax(0, 1fr);
  gap: 0.125rem;
}

header {
  display: flex;
  align-items: baseline;
  gap: 0.4375rem;
  line-height: 1.3;
}

header > svg {
  align-self: center;
  margin-inline: -0.125rem;
}

b {
  font-weight: 600;
}

.addressee {
  font-size: var(--small);
  font-weight: 550;
}

.tools {
  position: absolute;
  top: calc(var(--control-height) / -2);
  right: 0.5rem;
  display: flex;
  border: 1px solid var(--line);
  border-radius: var(--radius);
  background: var(--raised);
  box-shadow: var(--shadow);
  opacity: 0;
  pointer-events: none;
}

/* A tap counts as hovering, which is how a finger gets the tools. */
article:is(:hover, :has(.tools :focus-visible, [aria-expanded='true'])) {
  background: var(--panel);

  .tools {
    opacity: 1;
    pointer-events: auto;
  }
}
</style>
