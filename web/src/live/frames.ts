import type { Message } from '@/api/types'

export interface StreamFrame {
  type: 'chat'
  kind: 'stream'
  sender: string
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

/** The frames of the bus that the app acts on. The OpenAPI document does not describe the bus. */
export type Frame =
  | { type: 'welcome' }
  | { type: 'presence_update' }
  | { type: 'message_update'; message: Message }
  | { type: 'message_deleted'; message_id: number }
  | { type: 'chat'; kind?: undefined }
  | StreamFrame
