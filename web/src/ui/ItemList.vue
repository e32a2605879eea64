<script setup lang="ts" generic="Item">
defineProps<{ items: Item[]; keyOf: (item: Item) => string | number; empty?: string }>()
</script>

<template>
  <ul v-if="items.length" class="card">
    <li v-for="item in items" :key="keyOf(item)"><slot :item /></li>
  </ul>
  <p v-else-if="empty" class="card muted">{{ empty }}</p>
</template>

<style scoped>
ul {
  overflow: hidden;
  padding: 0;
  list-style: none;
}

li + li {
  border-top: 1px solid var(--line);
}

p {
  padding: 1.5rem 1rem;
  border-style: dashed;
  border-color: var(--line-strong);
  background: none;
  font-size: var(--medium);
  text-align: center;
}
</style>
