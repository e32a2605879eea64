import { useLocalStorage } from '@vueuse/core'
import { answer, api } from '@/api/client'
import type { Schemas } from '@/api/types'

/** The notifier that this browser is, or 0. The hub does not tell one browser's from another's. */
export const ownNotifier = useLocalStorage('synapse.notifier', 0)

/** Why this browser cannot be notified, if it cannot. */
export function obstacle(): string | undefined {
  if (!isSecureContext) return 'Browsers notify only for a hub that is served over HTTPS.'
  if (!('PushManager' in window)) return 'This browser has no Web Push. On an iPhone, add the app to the Home Screen.'
}

async function pushManager(): Promise<PushManager | undefined> {
  return (await navigator.serviceWorker?.getRegistration())?.pushManager
}

export async function subscription(): Promise<PushSubscription | null | undefined> {
  return (await pushManager())?.getSubscription()
}

export async function subscribe(): Promise<void> {
  // Safari asks only as the first thing after a tap.
  if ((await Notification.requestPermission()) !== 'granted')
    throw new Error("Notifications are blocked. Allow them in the browser's settings for this site.")
  const { public_key } = await answer(api.GET('/push-key'))
  // An old one may be another person's, or be for another key.
  await unsubscribe()
  const { pushManager } = await navigator.serviceWorker.ready
  const made = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: public_key })
  const body = { kind: 'push', endpoint: made.endpoint, keys: made.toJSON().keys as Schemas['PushKeys'] } as const
  ownNotifier.value = (await answer(api.POST('/me/notifiers', { body }))).id
}

/** It needs no login. The hub drops the notifier when the push service next refuses it. */
export async function unsubscribe(): Promise<void> {
  ownNotifier.value = 0
  await (await subscription())?.unsubscribe()
}
