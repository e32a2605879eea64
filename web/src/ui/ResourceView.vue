<script setup lang="ts" generic="Data">
import type { Resource } from '@/api/useResource'
import LoadState from './LoadState.vue'

/** Draws a resource's loading and failed states, and hands its data to the slot. */
defineProps<{ resource: Resource<Data> }>()
</script>

<template>
  <slot v-if="resource.data !== undefined" :data="resource.data" />
  <LoadState v-if="resource.error || resource.data === undefined" :error="resource.error" @retry="resource.refresh" />
</template>
