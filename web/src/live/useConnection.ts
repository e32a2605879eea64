import { useDocumentVisibility, useEventListener, useIntervalFn, useThrottleFn, useTimeoutFn } from '@vueuse/core'
import ReconnectingWebSocket from 'partysocket/ws'
import { onScopeDispose, ref, type Ref, watch } from 'vue'
import { token } from '@/api/token'
import type { Feed } from './feed'
import { type Frame, WORK_FRAMES } from './frames'

export type ConnectionState = 'connecting' | 'live' | 'lost'

const BACKOFF = { minReconnectionDelay: 500, reconnectionDelayGrowFactor: 1.6, maxReconnectionDelay: 10_000 }
const PROBE_EVERY_MS = 20_000
const ANSWER_WITHIN_MS = 5000

/** Watches the workspace over the bus as the person called `name`, and tells `feed` what it sees. */
export function useConnection(name: string, feed: Feed): Ref<ConnectionState> {
  const state = ref<ConnectionState>('connecting')
  // The hub ignores the query, by which the development proxy tells this socket from Vite's own.
  const socket = new ReconnectingWebSocket(`${location.origin.replace(/^http/, 'ws')}/?bus`, [], BACKOFF)

  // A burst of frames is drawn once, not frame by frame.
  const arrived: Frame[] = []
  const receiveAll = (): void => arrived.splice(0).forEach(receive)
  const receiveSoon = useThrottleFn(receiveAll, 50, true)

  const send = (frame: object): unknown => socket.send(JSON.stringify({ sender: name, ...frame }))
  const deadline = useTimeoutFn(() => socket.reconnect(), ANSWER_WITHIN_MS, { immediate: false })

  socket.onopen = () => send({ type: 'heartbeat', token: token.value, watch: true })
  socket.onmessage = ({ data }: MessageEvent<string>) => {
    deadline.stop()
    arrived.push(JSON.parse(data))
    void receiveSoon()
  }
  socket.onclose = () => {
    deadline.stop()
    receiveAll()
    state.value = 'lost'
    void feed.disconnected.trigger()
  }

  function receive(frame: Frame): unknown {
    switch (frame.type) {
      case 'welcome':
        state.value = 'live'
        void feed.presence.trigger(frame.online_agents)
        return feed.connected.trigger()
      case 'presence_update':
        return feed.presence.trigger(frame.online_agents)
      case 'message_update':
        return feed.message.trigger(frame.message)
      case 'message_deleted':
        return feed.deleted.trigger(frame.message_id)
      case 'session_update':
        return feed.session.trigger(frame.session_id)
      case 'status_update':
        return feed.status.trigger()
      case 'question_closed':
        return feed.question.trigger(frame.message_id)
      case 'chat':
        return frame.kind === 'stream' && feed.stream.trigger(frame)
      default:
        return WORK_FRAMES.includes(frame.type) && feed.work.trigger()
    }
  }

  /** A page can neither send pings nor see the hub's, so it asks a small question. Any frame will do as the answer. */
  function probe(): void {
    if (socket.readyState !== socket.OPEN || deadline.isPending.value) return
    send({ type: 'channel_list_request' })
    deadline.start()
  }

  // After sleep or a change of network, the old socket may be dead without knowing it.
  useIntervalFn(probe, PROBE_EVERY_MS)
  watch(useDocumentVisibility(), (visibility) => visibility === 'visible' && probe())
  useEventListener('online', () => socket.reconnect())
  onScopeDispose(() => socket.close())
  return state
}
