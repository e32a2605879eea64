<script setup lang="ts">
import ErrorText from '@/ui/ErrorText.vue'
import ResourceView from '@/ui/ResourceView.vue'
import type { Document } from './useDocument'

defineProps<{ document: Document; label: string; placeholder: string }>()
const text = defineModel<string>({ required: true })
</script>

<template>
  <ResourceView v-slot="{ data }" :resource="document.saved">
    <form class="stack" @submit.prevent="document.save.run">
      <textarea v-model="text" class="input mono" rows="11" spellcheck="false" :aria-label="label" :placeholder />
      <ErrorText :error="document.save.error" />
      <div class="cluster">
        <button class="button primary" :disabled="!document.isChanged || document.save.busy">Save</button>
        <button v-if="document.isChanged" type="button" class="button" @click="document.discard">
          Discard changes
        </button>
        <small class="muted">{{ data.version ? `Version ${data.version}` : 'Not saved yet' }}</small>
      </div>
    </form>
  </ResourceView>
</template>
