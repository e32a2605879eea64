import { useLocalStorage } from '@vueuse/core'

/** The person's JWT, shared by all tabs; null when signed out. */
export const token = useLocalStorage<string | null>('synapse.token', null)

export function signOut(): void {
  token.value = null
}

let isRenewing = false

/** The hub ends the old token before the new one arrives, so what it refuses meanwhile signs no one out. */
export async function renewToken(issue: () => Promise<{ token: string }>): Promise<void> {
  isRenewing = true
  try {
    token.value = (await issue()).token
  } finally {
    isRenewing = false
  }
}

/** Signs out if the hub has refused the present token. An old one's refusal says nothing of its successor. */
export function noteRefusal(authorization: string | null): void {
  if (!isRenewing && authorization === `Bearer ${token.value}`) signOut()
}
