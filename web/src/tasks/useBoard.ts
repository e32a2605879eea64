import { answer, api } from '@/api/client'
import { useLiveResource } from '@/live/useLiveResource'
import { useWorkspace } from '@/workspace/useWorkspace'

async function allPages<Page extends { next_offset: number | null }>(
  read: (offset: number) => Promise<Page>,
): Promise<Page[]> {
  const pages: Page[] = []
  for (let offset: number | null = 0; offset !== null; offset = pages.at(-1)?.next_offset ?? null)
    pages.push(await read(offset))
  return pages
}

/** Every task, by its id, and every live claim. */
export function useBoard() {
  const { feed } = useWorkspace()
  return useLiveResource(
    async () => {
      const [tasks, claims] = await Promise.all([
        allPages((offset) => answer(api.GET('/tasks', { params: { query: { offset } } }))),
        allPages((offset) => answer(api.GET('/claims', { params: { query: { offset, limit: 500 } } }))),
      ])
      return {
        tasks: new Map(tasks.flatMap((page) => page.tasks).map((task) => [task.task_id, task])),
        claims: claims.flatMap((page) => page.claims),
      }
    },
    // A lease runs out with no frame.
    { on: [feed.connected, feed.work], everyMs: 30_000 },
  )
}
