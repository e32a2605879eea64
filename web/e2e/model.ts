import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'

/** A server that speaks OpenAI's chat protocol, and answers each call as the test tells it to. */
export class Model {
  calls = []

  async start() {
    this.server = createServer(async (request, response) => {
      await json(request)
      this.calls.push(response)
      this.server.emit('call')
    })
    await once(this.server.listen(0, '127.0.0.1'), 'listening')
    this.url = `http://127.0.0.1:${this.server.address().port}/v1`
  }

  stop() {
    this.server.close()
    this.server.closeAllConnections()
  }

  /** Waits for the hub's next call. */
  async next() {
    if (!this.calls.length) await once(this.server, 'call')
    const response = this.calls.shift()
    const send = (delta, finish_reason, usage) => {
      if (!response.headersSent) response.writeHead(200, { 'Content-Type': 'text/event-stream' })
      response.write(`data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }], usage })}\n\n`)
    }
    const end = (reason) => {
      send({}, reason, { prompt_tokens: 900, completion_tokens: 100, total_tokens: 1000 })
      response.end('data: [DONE]\n\n')
    }
    return {
      say: (content) => send({ content }),
      answer(content) {
        send({ content })
        end('stop')
      },
      useTool(name, input) {
        send({
          tool_calls: [
            { index: 0, id: 'call', type: 'function', function: { name, arguments: JSON.stringify(input) } },
          ],
        })
        end('tool_calls')
      },
      refuse: (message) => response.writeHead(400).end(JSON.stringify({ error: { message } })),
    }
  }
}
