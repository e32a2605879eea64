/// <reference lib="webworker" />
// The service worker: it keeps the app's own files, and shows the hub's notifications.

import { cleanupOutdatedCaches, precacheAndRoute } from 'workbox-precaching'

declare const self: ServiceWorkerGlobalScope

/** What the hub pushes. The OpenAPI document does not describe it. */
interface Push {
  kind: 'question' | 'message' | 'failure' | 'test'
  title: string
  body: string
  /** Relative to the hub's URL. */
  link: string
}

precacheAndRoute(self.__WB_MANIFEST)
cleanupOutdatedCaches()

self.addEventListener('message', ({ data }) => data?.type === 'SKIP_WAITING' && self.skipWaiting())
// A worker can navigate only the pages that it controls.
self.addEventListener('activate', (event) => event.waitUntil(self.clients.claim()))

self.addEventListener('push', (event) => {
  if (!event.data) return
  const { kind, title, body, link }: Push = event.data.json()
  // The hub may push twice across a crash; with its tag, a notification replaces its double.
  const tag = kind === 'question' || kind === 'message' ? link : undefined
  const options = { body, tag, data: link, icon: 'icon-192.png', requireInteraction: kind === 'question' }
  event.waitUntil(self.registration.showNotification(title, options))
})

self.addEventListener('notificationclick', (event) => {
  event.notification.close()
  event.waitUntil(show(new URL(event.notification.data, self.registration.scope)))
})

async function show(address: URL): Promise<unknown> {
  const pages = await self.clients.matchAll({ type: 'window' })
  const app = pages.find(({ url }) => new URL(url).pathname === address.pathname)
  return app ? Promise.all([app.navigate(address), app.focus()]) : self.clients.openWindow(address)
}
