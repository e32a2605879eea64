<script setup lang="ts">
import PauseButton from '@/minds/PauseButton.vue'

defineProps<{ agents: string[] }>()
</script>

<template>
  <div class="cluster">
    <PauseButton v-for="name in agents" :key="name" :name named />
    <RouterLink class="link-button" to="/traffic">See what they say</RouterLink>
  </div>
</template>

<style scoped>
.cluster {
  margin-top: 0.5rem;
}

.link-button {
  margin-inline: 0.25rem;
}
</style>
