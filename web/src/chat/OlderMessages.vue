<script setup lang="ts">
import { useElementVisibility, whenever } from '@vueuse/core'
import { useTemplateRef } from 'vue'
import LoadState from '@/ui/LoadState.vue'

const emit = defineEmits<{ reached: [] }>()
whenever(useElementVisibility(useTemplateRef('top')), () => emit('reached'))
</script>

<template>
  <div ref="top"><LoadState /></div>
</template>
