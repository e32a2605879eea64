import { useDocumentVisibility, useIntervalFn, whenever } from '@vueuse/core'
import { computed, type ComputedRef, ref, type Ref, watch } from 'vue'
import { answer, api } from '@/api/client'
import type { Message, Schemas } from '@/api/types'
import { useResource } from '@/api/useResource'
import { useWorkspace } from '@/workspace/useWorkspace'
import { type DeliveryGroup, groupDeliveries } from './deliveries'

const SOONEST_MS = 500
const LATEST_MS = 8000

/** How far a message has come. The bus does not announce that, so it is asked for, ever less often. */
export function useDeliveries(
  message: () => Message,
  isInView: Ref<boolean>,
): ComputedRef<DeliveryGroup[] | undefined> {
  const { feed } = useWorkspace()
  const { id, thread_id } = message()
  let known: Schemas['Deliveries'] | undefined
  const resource = useResource(async () =>
    isInView.value ? answer(api.GET('/chat/messages/{id}/deliveries', { params: { path: { id } } })) : known,
  )
  watch(
    () => resource.data,
    (data) => (known = data),
  )
  whenever(() => isInView.value && !known, resource.refresh)
  const groups = computed(() => resource.data && groupDeliveries(resource.data.deliveries))

  const visibility = useDocumentVisibility()
  const isSettled = computed(() => groups.value?.every(({ state }) => state === 'acknowledged'))
  const delay = ref(SOONEST_MS)
  const { pause, resume } = useIntervalFn(() => {
    delay.value = Math.min(delay.value * 1.5, LATEST_MS)
    resource.refresh()
  }, delay)

  watch(
    () => isInView.value && visibility.value === 'visible' && !isSettled.value,
    (isWorthAsking) => (isWorthAsking ? resume() : pause()),
    { immediate: true },
  )
  // An answer acknowledges, and an edit makes the message wait again.
  feed.message.on((news) => news.thread_id === thread_id && (delay.value = SOONEST_MS))
  watch(() => message().edited_at, resource.refresh)

  return groups
}
