import { once } from 'node:events'
import { createServer } from 'node:http'
import { buffer } from 'node:stream/consumers'

/** Stands in for all that the hub calls: Telegram, Slack, GitHub, ntfy, a push service and the ends of webhooks. */
export class Outside {
  requests = []
  /** While it is set, each request is refused with these words. */
  refusal

  async start() {
    this.server = createServer(async (request, response) => {
      const [{ url, headers }, body] = [request, await buffer(request)]
      // A long poll that nothing ends.
      if (url.endsWith('/getUpdates')) return
      if (!this.refusal) this.requests.push({ url, headers, body })
      const answer = { ok: !this.refusal, description: this.refusal, result: { message_id: 1, username: 'shop_bot' } }
      response.writeHead(this.refusal ? 403 : 200, { 'Content-Type': 'application/json' }).end(JSON.stringify(answer))
      this.server.emit('noted')
    })
    await once(this.server.listen(0, '127.0.0.1'), 'listening')
    this.url = `http://127.0.0.1:${this.server.address().port}`
  }

  stop() {
    this.server.close()
    this.server.closeAllConnections()
  }

  /** Waits for the next accepted request whose address holds `part`. */
  async next(part) {
    const index = this.requests.findIndex(({ url }) => url.includes(part))
    if (index >= 0) return this.requests.splice(index, 1)[0]
    await once(this.server, 'noted')
    return this.next(part)
  }
}

export const BOT = { name: 'bot', kind: 'telegram', reply_token: '100:token', debounce_seconds: 0 }

let updates = 0

/** Posts to a Telegram source what the user `from` has written to its bot. */
export async function writeToBot(hub, { path, secret }, from, text) {
  const message = { message_id: ++updates, date: 1, chat: { id: from.id, type: 'private' }, from, text }
  const response = await fetch(hub.origin + path, {
    method: 'POST',
    headers: { 'X-Telegram-Bot-Api-Secret-Token': secret, 'Content-Type': 'application/json' },
    body: JSON.stringify({ update_id: updates, message }),
  })
  if (!response.ok) throw new Error(await response.text())
}
