<script setup lang="ts">
import { ref, watch } from 'vue'
import { answer, api } from '@/api/client'
import type { Schemas } from '@/api/types'
import { useResource } from '@/api/useResource'
import ItemList from '@/ui/ItemList.vue'
import ItemRow from '@/ui/ItemRow.vue'
import PageSection from '@/ui/PageSection.vue'
import PageTurner from '@/ui/PageTurner.vue'
import RelativeTime from '@/ui/RelativeTime.vue'
import ResourceView from '@/ui/ResourceView.vue'
import StatusPill from '@/ui/StatusPill.vue'
import type { Document } from './useDocument'
import VersionDialog from './VersionDialog.vue'

const PAGE = 10

const { document } = defineProps<{ document: Document }>()
const offset = ref(0)
const open = ref<Schemas['Version']>()

// One more than is listed, for the last to be compared with.
const versions = useResource(async () => {
  const params = { path: { doc: document.doc }, query: { limit: PAGE + 1, offset: offset.value } }
  return (await answer(api.GET('/instructions/{doc}/versions', { params }))).versions
})
watch([offset, () => document.saved.data], versions.refresh)

/** Version 0 is empty. */
const textOf = (number: number): string => versions.data?.find(({ version }) => version === number)?.content ?? ''
</script>

<template>
  <PageSection title="History">
    <ResourceView v-slot="{ data }" :resource="versions">
      <ItemList
        v-slot="{ item }"
        :items="data.slice(0, PAGE)"
        :key-of="({ version }) => version"
        empty="Each save is kept here."
      >
        <ItemRow :name="`Version ${item.version}`">
          <template #badges
            ><StatusPill v-if="item.version === document.saved.data?.version" tone="accent"
              >In use</StatusPill
            ></template
          >
          {{ item.saved_by }} · <RelativeTime :at="item.saved_at" />
          <template #actions
            ><button class="button" :aria-label="`View version ${item.version}`" @click="open = item">
              View
            </button></template
          >
        </ItemRow>
      </ItemList>
      <PageTurner v-model="offset" :size="PAGE" :has-more="data.length > PAGE" />
      <VersionDialog
        v-if="open"
        :document
        :version="open"
        :previous="textOf(open.version - 1)"
        @close="open = undefined"
      />
    </ResourceView>
  </PageSection>
</template>
