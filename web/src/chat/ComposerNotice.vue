<template>
  <p class="muted" role="status"><slot /></p>
</template>

<style scoped>
p {
  padding: 0.375rem 0.5rem;
  font-size: var(--small);
}
</style>
