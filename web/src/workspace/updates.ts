import { ref } from 'vue'
import { Workbox } from 'workbox-window'

/** The hub has a newer version of the app than this page runs. */
export const isOutdated = ref(false)

// Plain HTTP has no workers, and neither has the development server.
const workers = 'serviceWorker' in navigator && import.meta.env.PROD ? new Workbox('/sw.js') : undefined

workers?.addEventListener('waiting', () => {
  isOutdated.value = true
  workers.addEventListener('controlling', () => location.reload())
})
const registration = workers?.register()

export async function update(): Promise<void> {
  if ((await registration)?.waiting) workers?.messageSkipWaiting()
  else location.reload()
}
