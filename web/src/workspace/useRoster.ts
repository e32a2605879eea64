import { computed, reactive, shallowRef } from 'vue'
import { answer, api } from '@/api/client'
import type { Schemas } from '@/api/types'
import { useResource } from '@/api/useResource'
import type { Feed } from '@/live/feed'
import { useLiveResource } from '@/live/useLiveResource'

export type Agent = Schemas['MindStatus']

export async function readPeople(): Promise<string[]> {
  return (await answer(api.GET('/people'))).people.map(({ name }) => name)
}

/** Who is in the workspace: the people, the minds, and the guests that are on the bus now. */
export function useRoster(feed: Feed, peopleAtStart: string[]) {
  // A mind that polls over HTTP comes and goes with no frame on the bus.
  const status = useLiveResource(() => answer(api.GET('/chat/status')), {
    on: [feed.presence, feed.message],
    everyMs: 4000,
  })
  const persons = useResource(readPeople)
  const people = computed(() => persons.data ?? peopleAtStart)

  const onBus = shallowRef<string[]>([])
  feed.presence.on((names) => {
    // A sidecar listens for the name that it extends.
    onBus.value = [...new Set(names.map((name) => name.replace(/(-pane)?-rx$/, '')))]
    if (onBus.value.some((name) => !known.value.includes(name))) persons.refresh()
  })

  const minds = computed(() => status.data?.minds ?? [])
  const known = computed(() => [...minds.value.map(({ name }) => name), ...people.value])
  const guests = computed(() => (status.data ? onBus.value.filter((name) => !known.value.includes(name)) : []))

  return reactive({
    status,
    people,
    minds,
    agents: computed<Agent[]>(() => [
      ...minds.value,
      ...guests.value.map((name) => ({ name, status: 'online' as const, last_seen_at: null })),
    ]),
    names: computed(() => [...known.value, ...guests.value]),
  })
}
