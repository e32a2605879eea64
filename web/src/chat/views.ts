import type { Message } from '@/api/types'

/** As much of a message or a stream as decides where it shows. */
export type Addressing = Pick<Message, 'thread_id' | 'role' | 'sender' | 'target'>

/** A part of the log that has a page of its own: a thread, or a part of the main chat. */
export interface View {
  thread_id: number
  /** One agent's conversation with the people. */
  with?: string
  among?: 'people' | 'agents'
}

/** Whether no person sent or got a message of the main chat. */
function isAmongAgents({ role, target }: Addressing, people: string[]): boolean {
  const reachesPeople = (part: string): boolean => /^(|all|people)$/i.test(part) || people.includes(part)
  return role !== 'human' && !(target ?? '').split(',').some((part) => reachesPeople(part.trim()))
}

/** For what arrives live, the choice that the hub makes for history. */
export function belongsIn(view: View, message: Addressing, people: string[]): boolean {
  if (message.thread_id !== view.thread_id) return false
  if (view.among) return isAmongAgents(message, people) === (view.among === 'agents')
  if (!view.with) return true
  if (message.role === 'human') return message.target === view.with
  return message.role === 'agent' && message.sender === view.with && !isAmongAgents(message, people)
}

/** What a view's draft and unsent messages are filed under. */
export function keyOf(view: View): string {
  return `${view.thread_id}/${view.among ?? ''}/${view.with ?? ''}`
}
