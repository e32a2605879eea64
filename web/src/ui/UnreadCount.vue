<script setup lang="ts">
defineProps<{ count: number }>()
</script>

<template>
  <span v-if="count" class="unread-count" role="img" :aria-label="`${count} unread`">
    {{ count > 99 ? '99+' : count }}
  </span>
</template>

<style scoped>
.unread-count {
  min-width: 1.125rem;
  padding-inline: 0.3125rem;
  border-radius: 1rem;
  background: var(--accent);
  color: var(--on-accent);
  font-size: 0.6875rem;
  font-weight: 650;
  line-height: 1.125rem;
  text-align: center;
}
</style>
