<script setup lang="ts">
import RelativeTime from '@/ui/RelativeTime.vue'

defineProps<{ credential: { created_by: string; last_used_at: string | null } }>()
</script>

<template>
  Made by {{ credential.created_by }} ·
  <template v-if="credential.last_used_at">last used <RelativeTime :at="credential.last_used_at" /></template>
  <template v-else>never used</template>
</template>
