import { useLocalStorage } from '@vueuse/core'

/** The person's JWT, shared by all tabs; null when signed out. */
export const token = useLocalStorage<string | null>('synapse.token', null)

export function signOut(): void {
  token.value = null
}
