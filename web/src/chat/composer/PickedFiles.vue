<script setup lang="ts">
import PickedFile from './PickedFile.vue'

const files = defineModel<File[]>({ required: true })
</script>

<template>
  <ul class="cluster" aria-label="Files to send">
    <PickedFile v-for="(file, index) in files" :key="index" :file @remove="files = files.toSpliced(index, 1)" />
  </ul>
</template>

<style scoped>
ul {
  max-height: 20dvh;
  overflow-y: auto;
  padding: 0 0 0.375rem;
}
</style>
