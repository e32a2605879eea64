import type { Message } from '@/api/types'

export const NOON = new Date(2026, 4, 12, 12).getTime()

/** A message for tests, sent `id` seconds after noon. */
export function message(id: number, fields: Partial<Message> = {}): Message {
  return {
    id,
    thread_id: 1,
    role: 'agent',
    sender: 'deployer',
    target: 'people',
    content: `message ${id}`,
    created_at: new Date(NOON + id * 1000).toISOString(),
    edited_at: null,
    reply_to_id: null,
    metadata: {},
    files: [],
    ...fields,
  }
}
