<script setup lang="ts">
import { refDebounced } from '@vueuse/core'
import { ListboxContent, ListboxFilter, ListboxGroup, ListboxGroupLabel, ListboxItem, ListboxRoot } from 'reka-ui'
import { computed, ref, useTemplateRef, watch } from 'vue'
import { useRouter } from 'vue-router'
import { answer, api } from '@/api/client'
import { useResource } from '@/api/useResource'
import ErrorText from '@/ui/ErrorText.vue'
import ModalDialog from '@/ui/ModalDialog.vue'
import PageTurner from '@/ui/PageTurner.vue'
import SearchHit from './SearchHit.vue'
import { usePlaces } from './usePlaces'

const PAGE = 30
const PLACES = 7

const emit = defineEmits<{ close: [] }>()
const router = useRouter()
const typed = ref('')
const offset = ref(0)

const places = usePlaces(typed)
const hits = useResource(async () => {
  const query = { q: typed.value.trim(), limit: PAGE, offset: offset.value }
  return query.q ? { q: query.q, ...(await answer(api.GET('/chat/history', { params: { query } }))) } : undefined
})
watch(typed, () => (offset.value = 0))
watch([refDebounced(typed, 120), offset], hits.refresh)
const isFruitless = computed(() => hits.data?.count === 0 && !places.value.length)

const list = useTemplateRef<{ highlightFirstItem(): void }>('list')
watch(
  () => hits.data,
  () => list.value?.highlightFirstItem(),
  { flush: 'post' },
)

function go(path: string): void {
  emit('close')
  void router.push(path)
}
</script>

<template>
  <ModalDialog title="Search" wide @close="$emit('close')">
    <ListboxRoot ref="list" class="stack" highlight-on-hover>
      <ListboxFilter v-model="typed" class="input" aria-label="Search" placeholder="Words, a name, or a #number" />
      <ListboxContent v-show="!isFruitless" class="results" aria-label="Results">
        <ListboxGroup v-if="places.length">
          <ListboxGroupLabel class="group muted">Go to</ListboxGroupLabel>
          <ListboxItem
            v-for="{ to, name, icon } in places.slice(0, PLACES)"
            :key="to"
            class="menu-item"
            :value="to"
            @select="go(to)"
          >
            <component :is="icon" :size="16" /> <span class="truncated">{{ name }}</span>
          </ListboxItem>
        </ListboxGroup>
        <ListboxGroup v-if="hits.data?.count">
          <ListboxGroupLabel class="group muted">Messages</ListboxGroupLabel>
          <ListboxItem
            v-for="message in hits.data.messages.toReversed()"
            :key="message.id"
            class="menu-item"
            :value="message.id"
            @select="go(`/messages/${message.id}`)"
          >
            <SearchHit :message :query="hits.data.q" />
          </ListboxItem>
        </ListboxGroup>
      </ListboxContent>
    </ListboxRoot>
    <p v-if="isFruitless" class="muted" role="status">Nothing has all of these words.</p>
    <ErrorText :error="hits.error" />
    <PageTurner v-if="hits.data" v-model="offset" :size="PAGE" :has-more="hits.data.has_more" />
  </ModalDialog>
</template>

<style scoped>
.results {
  max-height: 55dvh;
  overflow-y: auto;
  margin-inline: -0.5rem;
}

.group {
  padding: 0.375rem 0.625rem;
  font-size: var(--tiny);
  font-weight: 600;
}
</style>
