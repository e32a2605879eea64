<template>
  <div class="page-body">
    <div class="column"><slot /></div>
  </div>
</template>

<style scoped>
.page-body {
  position: relative;
  flex: 1;
  overflow-y: auto;
  padding-block: clamp(1rem, 3vw, 2rem) 3rem;
}

.column {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 2.25rem;
}
</style>
