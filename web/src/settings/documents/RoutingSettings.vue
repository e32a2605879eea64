<script setup lang="ts">
import PageSection from '@/ui/PageSection.vue'
import DocumentEditor from './DocumentEditor.vue'
import DocumentHistory from './DocumentHistory.vue'
import RoutingPreview from './RoutingPreview.vue'
import { useDocument } from './useDocument'

const EXAMPLE = `For example: events about one order are one conversation.

\`\`\`route
source = "shop"
when = "payload.kind == 'refund'"
session_key = "order:{{ payload.order.id }}"
profile = "billing"
request = "Refund asked for order {{ payload.order.id }}"
\`\`\``

const document = useDocument('routing')
</script>

<template>
  <PageSection
    title="Routing"
    lead="Which session an event joins, and who answers it. The first rule that matches decides; if none does, a model follows the prose."
  >
    <DocumentEditor v-model="document.text" :document label="Text of the routing document" :placeholder="EXAMPLE" />
  </PageSection>
  <RoutingPreview :content="document.text" />
  <DocumentHistory :document />
</template>
