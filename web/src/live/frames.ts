import type { Message } from '@/api/types'

export interface StreamFrame {
  type: 'chat'
  kind: 'stream'
  sender: string
  target?: string
  stream_id: string
  /** Absent in the main chat. */
  thread_id?: number
  frame_type: 'open' | 'chunk' | 'done' | 'abort'
  seq: number
  /** A chunk's text, or the reason of an abort. */
  text?: string
  /** Unix seconds, by the hub's clock. */
  timestamp: number
}

/** Each says that a task or a claim has changed. */
export const WORK_FRAMES = [
  'claim_granted',
  'task_updated',
  'checkpoint_saved',
  'handoff_granted',
  'release_granted',
  'ledger_task_posted',
  'ledger_task_updated',
  'ledger_progress_posted',
] as const

/** The frames of the bus that the app acts on. The OpenAPI document does not describe the bus. */
export type Frame =
  | { type: 'welcome' | 'presence_update'; online_agents: string[] }
  | { type: (typeof WORK_FRAMES)[number] }
  | { type: 'message_update'; message: Message }
  | { type: 'session_update'; session_id: number }
  | { type: 'status_update' }
  | { type: 'question_closed'; message_id: number }
  | { type: 'message_deleted'; message_id: number }
  | { type: 'chat'; kind?: undefined }
  | StreamFrame
