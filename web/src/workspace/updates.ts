import { registerSW } from 'virtual:pwa-register'
import { ref } from 'vue'

/** The hub has a newer version of the app than this page runs. */
export const isOutdated = ref(false)

const activateWorker = registerSW({ onNeedRefresh: () => (isOutdated.value = true) })

export async function update(): Promise<void> {
  // A waiting worker reloads the page as it takes over. Plain HTTP has no workers.
  const registration = await navigator.serviceWorker?.getRegistration()
  if (registration?.waiting) await activateWorker()
  else location.reload()
}
