<template>
  <span class="brand"><img src="/icon.svg" alt="" width="24" height="24" /> Synapse</span>
</template>

<style scoped>
.brand {
  display: flex;
  align-items: center;
  gap: 0.5rem;
  font-size: 1rem;
  font-weight: 650;
  letter-spacing: -0.01em;
}
</style>
