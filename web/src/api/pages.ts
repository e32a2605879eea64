export interface Paging {
  limit: number
  offset: number
}

export interface Page<Item> {
  items: Item[]
  has_more: boolean
}

const FIRST_PAGE = 50
const MOST_READ = 1000

/** Reads a list in growing pages, until what it has read is enough, or the list ends, or 1000 items are in hand. */
export async function readUntil<Item>(
  read: (paging: Paging) => Promise<Page<Item>>,
  isEnough: (items: Item[]) => boolean,
): Promise<Page<Item>> {
  const items: Item[] = []
  for (;;) {
    const offset = items.length
    const page = await read({ offset, limit: Math.min(offset || FIRST_PAGE, MOST_READ - offset) })
    items.push(...page.items)
    if (!page.has_more || items.length >= MOST_READ || isEnough(items)) return { items, has_more: page.has_more }
  }
}
