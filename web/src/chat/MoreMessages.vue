<script setup lang="ts">
import { useElementVisibility, whenever } from '@vueuse/core'
import { useTemplateRef } from 'vue'
import LoadState from '@/ui/LoadState.vue'

const emit = defineEmits<{ reached: [] }>()
whenever(useElementVisibility(useTemplateRef('edge')), () => emit('reached'), { once: true })
</script>

<template>
  <div class="more">
    <div ref="edge" class="edge" />
    <LoadState />
  </div>
</template>

<style scoped>
.more {
  position: relative;
}

/* It reaches into the transcript, so that the next page is there before the person is. */
.edge {
  position: absolute;
  bottom: 0;
  width: 1px;
  height: 30rem;
  pointer-events: none;
}

.more:first-child .edge {
  top: 0;
}
</style>
