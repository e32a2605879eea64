<script setup lang="ts">
import PageBody from '@/ui/PageBody.vue'
import TabLinks from '@/ui/TabLinks.vue'
import PageHeader from '@/workspace/PageHeader.vue'
import { SETTINGS } from '@/workspace/places'
</script>

<template>
  <PageHeader title="Settings" />
  <TabLinks label="Settings" :tabs="SETTINGS" />
  <PageBody :key="$route.path"><RouterView /></PageBody>
</template>
