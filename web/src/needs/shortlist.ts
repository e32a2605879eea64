import { useLocalStorage } from '@vueuse/core'
import { type Page, type Paging, readUntil } from '@/api/pages'

export interface Listed {
  key: string
  at: string
  /** Of the needs that share it, only the newest counts. */
  group?: string
}

const LISTED = 50
const MOST_DISMISSED = 1000

/** The hub keeps a failure until it is mended, so each browser notes which ones its person has given up on. */
const dismissed = useLocalStorage<string[]>('synapse.dismissed', [])
const stamp = ({ key, at }: Listed): string => `${key} ${at}`

/** Takes a need off the list, until it fails or its sender writes again. */
export async function dismiss(need: Listed): Promise<void> {
  dismissed.value = [...dismissed.value, stamp(need)].slice(-MOST_DISMISSED)
}

export const lastDismissed = (): string | undefined => dismissed.value.at(-1)

function stillOpen<Need extends Listed>(newestFirst: Need[]): Need[] {
  const hidden = new Set(dismissed.value)
  const newest = new Map<string, Need>()
  for (const need of newestFirst) if (!newest.has(need.group ?? need.key)) newest.set(need.group ?? need.key, need)
  return [...newest.values()].filter((need) => !hidden.has(stamp(need)))
}

/** The first 50 needs of a list that are not dismissed, and whether any may lie beyond them. */
export async function shortlist<Need extends Listed>(
  read: (paging: Paging) => Promise<Page<Need>>,
): Promise<Page<Need>> {
  const { items, has_more } = await readUntil(read, (items) => stillOpen(items).length >= LISTED)
  const open = stillOpen(items)
  return { items: open.slice(0, LISTED), has_more: has_more || open.length > LISTED }
}
