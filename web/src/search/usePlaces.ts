import { Bot, Hash, MessageSquare, Zap } from '@lucide/vue'
import { computed, type ComputedRef, type Ref } from 'vue'
import { agentPath, PAGES, type Place, SETTINGS } from '@/workspace/places'
import { useWorkspace } from '@/workspace/useWorkspace'

/** The pages and conversations whose names hold `typed`. */
export function usePlaces(typed: Ref<string>): ComputedRef<Place[]> {
  const { roster, threads } = useWorkspace()
  return computed(() => {
    const wanted = typed.value.trim().toLowerCase()
    if (/^#\d+$/.test(wanted))
      return [{ to: `/messages/${wanted.slice(1)}`, name: `Message ${wanted}`, icon: MessageSquare }]
    return [
      ...PAGES,
      ...roster.agents.map(({ name }) => ({ to: agentPath(name), name, icon: Bot })),
      ...threads.channels.map(({ id, name }) => ({ to: `/threads/${id}`, name, icon: Hash })),
      ...threads.sessions.map(({ id, name }) => ({ to: `/threads/${id}`, name, icon: Zap })),
      ...SETTINGS,
    ].filter(({ name }) => name.toLowerCase().includes(wanted))
  })
}
