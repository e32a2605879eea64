<script setup lang="ts">
import PageSection from '@/ui/PageSection.vue'
import DocumentEditor from './DocumentEditor.vue'
import DocumentHistory from './DocumentHistory.vue'
import { useDocument } from './useDocument'

const document = useDocument('reaction')
</script>

<template>
  <PageSection
    title="Reaction instructions"
    lead="What to do with a request from outside. Whoever answers an event gets this text, as it stands then."
  >
    <DocumentEditor
      v-model="document.text"
      :document
      label="Text of the instructions"
      placeholder="For example: answer briefly, in the sender's language. Never promise a refund."
    />
  </PageSection>
  <DocumentHistory :document />
</template>
