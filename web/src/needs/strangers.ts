import { answer, api } from '@/api/client'
import type { HubEvent } from '@/api/types'

let known = { version: '', events: [] as HubEvent[] }

async function readHeld(limit: number): Promise<HubEvent[]> {
  return (await answer(api.GET('/events', { params: { query: { status: 'held', limit } } }))).events
}

/** The newest held event of each stranger. Payloads are large, so they are read again only when one comes or goes. */
export async function readStrangers(): Promise<HubEvent[]> {
  const [newest] = await readHeld(1)
  if (!newest) return []
  const { sources } = await answer(api.GET('/sources'))
  const version = JSON.stringify([newest.id, sources.map(({ allow_senders }) => allow_senders)])
  if (version !== known.version) {
    const bySender = new Map((await readHeld(100)).reverse().map((event) => [`${event.source} ${event.sender}`, event]))
    known = { version, events: [...bySender.values()] }
  }
  return known.events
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
