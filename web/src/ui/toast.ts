import { refAutoReset } from '@vueuse/core'

/** Set it to tell the person of a success that the page does not otherwise show. */
export const toast = refAutoReset('', 3000)
