import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { WebSocket } from 'ws'
import { hubBinary } from '../scripts/hub-binary.js'

/** The real binary, on a data folder of its own. */
export class Hub {
  origin = 'http://127.0.0.1:0'

  constructor(data, config) {
    this.data = data
    this.config = config
  }

  /** Starts it; after a stop, on the same port. */
  async start() {
    const flags = ['--data', this.data, '--config', this.config, '--listen', new URL(this.origin).host]
    this.process = spawn(hubBinary, ['serve', ...flags], {
      env: { SYNAPSE_HUB_LOG: 'warn' },
      stdio: ['ignore', 'pipe', 'inherit'],
    })
    this.lines = createInterface(this.process.stdout)[Symbol.asyncIterator]()
    await once(this.process, 'spawn')
    this.exit = once(this.process, 'exit')
    this.origin = await this.printedAddress()
  }

  /** The address in the next line that has one. */
  async printedAddress() {
    const { value, done } = await this.lines.next()
    if (done) throw new Error('the hub ended before it printed an address')
    return value.match(/http:\/\/\S+/)?.[0] ?? this.printedAddress()
  }

  async kill() {
    this.process.kill('SIGKILL')
    await this.exit
  }

  /** Calls the API with `token`, as in `call('POST /minds', { name })`. */
  caller(token, extraHeaders = {}) {
    return async (route, body) => {
      const [method, path] = route.split(' ')
      const headers = token && { Authorization: `Bearer ${token}`, ...extraHeaders }
      const response = await fetch(this.origin + path, { method, headers, body: JSON.stringify(body) })
      if (!response.ok) throw new Error(`${route}: ${await response.text()}`)
      return response.status === 204 ? undefined : response.json()
    }
  }

  /** Joins the bus as `mind`, and returns a function that sends a frame. */
  async join({ name, key }) {
    const socket = new WebSocket(this.origin)
    const send = (frame) => socket.send(JSON.stringify({ sender: name, ...frame }))
    await once(socket, 'open')
    send({ type: 'heartbeat', token: key })
    await once(socket, 'message')
    return send
  }

  /** Opens a stream to the people as `mind`, and returns a function that sends its next frame. */
  async openStream(mind, options = {}) {
    const send = await this.join(mind)
    const stream = { type: 'chat', kind: 'stream', target: 'people', stream_id: 'answer', ...options }
    let seq = 0
    const next = (frame_type, text = '') => send({ ...stream, seq: seq++, frame_type, text, payload: text })
    next('open')
    return next
  }
}
