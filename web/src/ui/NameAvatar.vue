<script setup lang="ts">
import { computed } from 'vue'

/** An agent's avatar is square and a person's round. */
const props = defineProps<{ name: string; agent?: boolean; small?: boolean }>()

// Twelve hues, far enough apart to tell from each other.
const hue = computed(() => ([...props.name].reduce((sum, sign) => (sum * 37 + sign.charCodeAt(0)) % 1009, 0) % 12) * 30)
// In `project/seat`, the seat tells agents apart.
const initial = computed(() => [...(props.name.split('/').at(-1) || props.name)][0]?.toUpperCase())
</script>

<template>
  <span class="avatar" :class="{ agent, small }" :style="{ '--hue': hue }" aria-hidden="true">{{ initial }}</span>
</template>

<style scoped>
.avatar {
  display: grid;
  flex: none;
  place-items: center;
  width: var(--avatar-size);
  aspect-ratio: 1;
  border-radius: 50%;
  background: light-dark(oklch(92% 0.05 var(--hue)), oklch(35% 0.06 var(--hue)));
  color: light-dark(oklch(38% 0.1 var(--hue)), oklch(90% 0.07 var(--hue)));
  font-size: calc(var(--avatar-size) * 0.44);
  font-weight: 600;
  line-height: 1;
  user-select: none;
}

.agent {
  border-radius: 28%;
}

.small {
  --avatar-size: 1.625rem;
}
</style>
