import { computed, reactive, shallowRef } from 'vue'
import { answer, api } from '@/api/client'
import type { Schemas } from '@/api/types'
import { useResource } from '@/api/useResource'
import type { Feed } from '@/live/feed'
import { useLiveResource } from '@/live/useLiveResource'

/** A mind, one of its seats, or a guest. */
export interface Agent extends Pick<Schemas['MindStatus'], 'name' | 'status' | 'last_seen_at'> {
  isPaused: boolean
  seat?: Schemas['SeatInfo']
}

export async function readPeople(): Promise<string[]> {
  return (await answer(api.GET('/people'))).people.map(({ name }) => name)
}

/** Who is in the workspace: the people, the minds, and the guests that are on the bus now. */
export function useRoster(feed: Feed, peopleAtStart: string[]) {
  // A mind that polls over HTTP comes and goes with no frame on the bus.
  const status = useLiveResource(() => answer(api.GET('/chat/status')), {
    on: [feed.presence, feed.status, feed.message],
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
  const isPaused = (name: string): boolean => status.data?.paused.includes(name) ?? false
  const members = computed<Agent[]>(() =>
    minds.value.flatMap(({ seats, ...rest }) => {
      const mind = { ...rest, isPaused: isPaused(rest.name) }
      return [mind, ...seats.map((seat) => ({ ...mind, name: seat.name, last_seen_at: seat.last_seen_at, seat }))]
    }),
  )
  const known = computed(() => [...members.value.map(({ name }) => name), ...people.value])
  const guests = computed(() => (status.data ? onBus.value.filter((name) => !known.value.includes(name)) : []))

  return reactive({
    status,
    people,
    minds,
    unseated: computed(() => [...minds.value.map(({ name }) => name), ...guests.value]),
    agents: computed<Agent[]>(() => [
      ...members.value,
      ...guests.value.map((name) => ({
        name,
        status: 'online' as const,
        last_seen_at: null,
        isPaused: isPaused(name),
      })),
    ]),
    names: computed(() => [...known.value, ...guests.value]),
  })
}
