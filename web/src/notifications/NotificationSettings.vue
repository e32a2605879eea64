<script setup lang="ts">
import { Bell, MonitorSmartphone, Plus, Send } from '@lucide/vue'
import { promiseTimeout } from '@vueuse/core'
import { ref } from 'vue'
import { answer, api } from '@/api/client'
import { useResource } from '@/api/useResource'
import ActionButton from '@/ui/ActionButton.vue'
import ItemList from '@/ui/ItemList.vue'
import ItemRow from '@/ui/ItemRow.vue'
import PageSection from '@/ui/PageSection.vue'
import ResourceView from '@/ui/ResourceView.vue'
import { toast } from '@/ui/toast'
import NtfyDialog from './NtfyDialog.vue'
import { obstacle, ownNotifier, subscribe, subscription, unsubscribe } from './push'
import TelegramDialog from './TelegramDialog.vue'

const KINDS = {
  push: { name: 'Another browser', icon: MonitorSmartphone },
  ntfy: { name: 'ntfy', icon: Bell },
  telegram: { name: 'Telegram', icon: Send },
}

const adding = ref<'ntfy' | 'telegram'>()
const notifiers = useResource(async () => {
  const [{ notifiers }, subscribed] = await Promise.all([answer(api.GET('/me/notifiers')), subscription()])
  const own = notifiers.find(({ id, kind }) => subscribed && kind === 'push' && id === ownNotifier.value)
  return { own, others: notifiers.filter((each) => each !== own) }
})

async function remove(id: number): Promise<void> {
  await api.DELETE('/me/notifiers/{id}', { params: { path: { id } } })
  if (id === ownNotifier.value) await unsubscribe()
  notifiers.refresh()
}

/** Waits for the first try, so that a wrong address shows here and now. */
async function test(id: number): Promise<void> {
  let item = await answer(api.POST('/me/notifiers/{id}/test', { params: { path: { id } } }))
  for (let looks = 0; looks < 20 && item.status === 'pending' && !item.error; looks++) {
    await promiseTimeout(400)
    item = await answer(api.GET('/outbox/{id}', { params: { path: { id: item.id } } }))
  }
  if (item.status !== 'sent' && item.error) throw new Error(item.error)
  toast.value = item.status === 'sent' ? 'Test sent' : 'Test queued'
}
</script>

<template>
  <ResourceView v-slot="{ data: { own, others } }" :resource="notifiers">
    <PageSection
      title="Notifications"
      lead="A question reaches you at once. A message to you that stays unread, or a failure, follows a little later."
    >
      <ItemRow class="card" name="This browser">
        <template #icon><MonitorSmartphone class="muted" :size="18" /></template>
        {{ obstacle() ?? (own ? 'On, also while the app is closed' : 'Off') }}
        <template v-if="own" #actions>
          <ActionButton :work="() => test(own.id)">Test</ActionButton>
          <ActionButton :work="() => remove(own.id)">Turn off</ActionButton>
        </template>
        <template v-else-if="!obstacle()" #actions>
          <ActionButton class="primary" :work="() => subscribe().then(notifiers.refresh)">Turn on</ActionButton>
        </template>
      </ItemRow>
    </PageSection>
    <PageSection title="Elsewhere" lead="Only you see these. In Telegram you can answer, too.">
      <template #actions>
        <button class="button" aria-label="Add ntfy" @click="adding = 'ntfy'"><Plus :size="15" /> ntfy</button>
        <button class="button" aria-label="Add Telegram" @click="adding = 'telegram'">
          <Plus :size="15" /> Telegram
        </button>
      </template>
      <ItemList v-slot="{ item }" :items="others" :key-of="({ id }) => id" empty="Nowhere else yet.">
        <ItemRow :name="KINDS[item.kind].name">
          <template #icon><component :is="KINDS[item.kind].icon" class="muted" :size="18" /></template>
          {{ item.to }}
          <template #actions>
            <ActionButton :work="() => test(item.id)">Test</ActionButton>
            <ActionButton :work="() => remove(item.id)">Remove</ActionButton>
          </template>
        </ItemRow>
      </ItemList>
    </PageSection>
  </ResourceView>
  <NtfyDialog v-if="adding === 'ntfy'" @saved="notifiers.refresh" @close="adding = undefined" />
  <TelegramDialog v-if="adding === 'telegram'" @saved="notifiers.refresh" @close="adding = undefined" />
</template>
