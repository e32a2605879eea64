import { useColorMode } from '@vueuse/core'

/** `auto`, `light` or `dark`, kept on this device. */
export const theme = useColorMode({
  attribute: 'data-theme',
  storageKey: 'synapse.theme',
  // It would add a style element, which the hub's policy forbids.
  disableTransition: false,
}).store
