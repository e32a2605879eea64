import type { Message } from '@/api/types'

/** As much of a message or a stream as decides where it shows. */
export type Addressing = Pick<Message, 'thread_id' | 'role' | 'sender' | 'target'>

/** A part of the log that has a page of its own: a thread, or a part of the main chat. */
export interface View {
  thread_id: number
  /** One agent's conversation with the people, its seats included. */
  with?: string
  among?: 'people' | 'agents'
}

/** As much of the roster as decides where a message shows. */
export interface Names {
  people: string[]
  /** The minds, and the guests on the bus. */
  unseated: string[]
}

/** Whether `name` is `agent` or one of its seats. The hub lists no closed seats, so a seat is known by its name. */
export function standsFor(agent: string, name: string, { unseated }: Names): boolean {
  return name === agent || (name.replace(/\/[1-9]\d?$/, '') === agent && !unseated.includes(name))
}

/** Whether no person sent or got a message of the main chat. */
function isAmongAgents({ role, target }: Addressing, people: string[]): boolean {
  const reachesPeople = (part: string): boolean => /^(|all|people)$/i.test(part) || people.includes(part)
  return role !== 'human' && !(target ?? '').split(',').some((part) => reachesPeople(part.trim()))
}

/** For what arrives live, the choice that the hub makes for history. */
export function belongsIn(view: View, message: Addressing, names: Names): boolean {
  if (message.thread_id !== view.thread_id) return false
  if (view.among) return isAmongAgents(message, names.people) === (view.among === 'agents')
  if (!view.with) return true
  if (message.role === 'human') return standsFor(view.with, message.target ?? '', names)
  return (
    message.role === 'agent' && standsFor(view.with, message.sender, names) && !isAmongAgents(message, names.people)
  )
}

/** What a view's draft and unsent messages are filed under. */
export function keyOf(view: View): string {
  return `${view.thread_id}/${view.among ?? ''}/${view.with ?? ''}`
}
