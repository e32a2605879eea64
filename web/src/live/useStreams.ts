import { ref, type Ref } from 'vue'
import type { Feed } from './feed'
import type { StreamFrame } from './frames'

export interface Stream {
  key: string
  sender: string
  role: 'agent'
  target: string | null
  thread_id: number
  text: string
  /** `lost`: this page missed a part of it, so how it ended is unknown. */
  state: 'open' | 'done' | 'aborted' | 'lost'
  /** Why it was aborted. */
  reason?: string
  seq: number
  /** When it ended, or else opened, in milliseconds by the hub's clock. */
  at: number
}

const ENDED_KEPT = 50

/** A stream's id is its producer's own choice, so two producers may use the same. */
export function streamKey(sender: string, streamId: unknown): string {
  return JSON.stringify([sender, streamId])
}

/** The streams that this page has seen. One that the hub stores gives way to its message. */
export function useStreams(feed: Feed, mainId: number): Ref<Stream[]> {
  const streams = ref<Stream[]>([])

  function open(frame: StreamFrame): void {
    const key = streamKey(frame.sender, frame.stream_id)
    const forgotten = streams.value.filter(({ state }) => state !== 'open').slice(0, -ENDED_KEPT)
    streams.value = streams.value.filter((stream) => stream.key !== key && !forgotten.includes(stream))
    const addressing = { sender: frame.sender, target: frame.target ?? null, thread_id: frame.thread_id ?? mainId }
    streams.value.push({ key, ...addressing, role: 'agent', text: '', state: 'open', seq: 0, at: millis(frame) })
  }

  feed.stream.on((frame) => {
    if (frame.frame_type === 'open') return open(frame)
    const key = streamKey(frame.sender, frame.stream_id)
    const stream = streams.value.find((each) => each.key === key)
    if (stream?.state === 'open') advance(stream, frame)
  })

  feed.message.on(({ sender, metadata }) => {
    if (metadata.stream_id === undefined) return
    const stored = streamKey(sender, metadata.stream_id)
    streams.value = streams.value.filter(({ key }) => key !== stored)
  })

  feed.disconnected.on(() => {
    for (const stream of streams.value) if (stream.state === 'open') stream.state = 'lost'
  })

  return streams
}

function advance(stream: Stream, frame: StreamFrame): void {
  if (frame.frame_type !== 'chunk') stream.at = millis(frame)
  if (frame.seq !== ++stream.seq) {
    stream.state = 'lost'
  } else if (frame.frame_type === 'chunk') {
    stream.text += frame.text ?? ''
  } else if (frame.frame_type === 'abort') {
    stream.state = 'aborted'
    stream.reason = frame.text
  } else {
    stream.state = 'done'
  }
}

function millis(frame: StreamFrame): number {
  return frame.timestamp * 1000
}
