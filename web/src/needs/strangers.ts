import { answer, api } from '@/api/client'
import type { HubEvent } from '@/api/types'

/** Changes when a held event comes or a stranger is allowed. It is undefined while nothing is held. */
export async function readHeldVersion(): Promise<string | undefined> {
  const { events } = await answer(api.GET('/events', { params: { query: { status: 'held', limit: 1 } } }))
  if (!events[0]) return undefined
  const { sources } = await answer(api.GET('/sources'))
  return JSON.stringify([events[0].id, sources.map(({ allow_senders }) => allow_senders)])
}

// Where Telegram, GitHub and Slack put them, by the event's type.
const NAMES = (type: string) => [`${type}.from.username`, `${type}.from.first_name`, 'sender.login']
const WORDS = (type: string) => [
  `${type}.text`,
  `${type}.caption`,
  'comment.body',
  'review.body',
  'issue.title',
  'pull_request.title',
  'discussion.title',
  'event.text',
]

function firstText(payload: unknown, paths: string[]): string | undefined {
  return paths
    .map((path) => path.split('.').reduce((value, field) => Object(value)[field], payload))
    .find((value): value is string => typeof value === 'string' && value !== '')
}

/** Who a held event is from, and what they wrote. They choose their name, so the id is always there too. */
export function introduce({ type, sender, payload }: HubEvent): { who: string; words?: string } {
  const name = firstText(payload, NAMES(type))
  return { who: `User ${sender}${name ? ` (${name})` : ''}`, words: firstText(payload, WORDS(type)) }
}
