<script setup lang="ts">
import type { RouteLocationRaw } from 'vue-router'

/** A row of an ItemList. With `to`, all of it is a link. */
defineProps<{ name: string; to?: RouteLocationRaw }>()
</script>

<template>
  <div class="item">
    <slot name="icon" />
    <div class="text">
      <div class="name">
        <RouterLink v-if="to" :to class="label">{{ name }}</RouterLink>
        <span v-else class="label">{{ name }}</span>
        <slot name="badges" />
      </div>
      <small class="muted"><slot /></small>
    </div>
    <div v-if="$slots.actions" class="cluster actions"><slot name="actions" /></div>
  </div>
</template>

<style scoped>
.item {
  position: relative;
  display: flex;
  flex-wrap: wrap;
  align-items: center;
  gap: 0.5rem 0.75rem;
  padding: 0.6875rem 0.875rem;
}

.item:has(.name a):hover {
  background: var(--panel);
}

.text {
  display: grid;
  flex: 1 1 11.5rem;
  grid-template-columns: minmax(0, 1fr);
}

.name {
  display: flex;
  align-items: center;
  gap: 0.5rem;
  font-weight: 550;
}

.label {
  display: -webkit-box;
  overflow: hidden;
  line-height: 1.35;
  -webkit-box-orient: vertical;
  -webkit-line-clamp: 2;
}

a {
  color: inherit;
  text-decoration: none;
}

a::after {
  position: absolute;
  inset: 0;
  content: '';
}

.actions {
  position: relative;
  justify-content: end;
  margin-left: auto;
}
</style>
