import { expect } from 'vitest'
import { expectTranscript, test } from './fixtures'

/** Reloads the page on a clock that the test can move. Returns its sockets, each of which swallows all frames once `isDead`. */
async function tapSockets(page) {
  const sockets = []
  await page.clock.install()
  await page.routeWebSocket(/\?bus$/, (near) => {
    const [far, socket] = [near.connectToServer(), { isDead: false, heard: [] }]
    sockets.push(socket)
    near.onMessage((frame) => socket.isDead || far.send(frame))
    far.onMessage((frame) => {
      if (socket.isDead) return
      near.send(frame)
      socket.heard.push(JSON.parse(frame).type)
    })
  })
  await page.reload()
  await page.getByText('No messages yet').waitFor()
  await expect.poll(() => sockets[0]?.heard).toContain('welcome')
  return sockets
}

function setVisibility(page, value) {
  return page.evaluate((value) => {
    Object.defineProperty(document, 'visibilityState', { value, configurable: true })
    document.dispatchEvent(new Event('visibilitychange'))
  }, value)
}

test('a socket that answers is kept, and one that died in silence is replaced', async ({ page, mind }) => {
  const sockets = await tapSockets(page)
  await page.clock.fastForward(20_000)
  await expect.poll(() => sockets[0].heard).toContain('channel_list')
  await mind.call('POST /chat/reply', { content: 'heard' })
  await expectTranscript(page, ['heard'])
  await page.clock.fastForward(6000)
  await mind.call('POST /chat/reply', { content: 'heard too' })
  await expectTranscript(page, ['heard', 'heard too'])
  expect(sockets).toHaveLength(1)

  sockets[0].isDead = true
  await mind.call('POST /chat/reply', { content: 'missed' })
  await page.clock.fastForward(20_000)
  await page.clock.fastForward(5000)
  await expectTranscript(page, ['heard', 'heard too', 'missed'])
  expect(sockets).toHaveLength(2)
})

test('where no socket can open, the sidebar is filled all the same', async ({ page, mind }) => {
  await page.routeWebSocket(/\?bus$/, (socket) => socket.close())
  await page.reload()
  await page.getByText('Reconnecting…').waitFor()
  await mind.call('POST /chat/ask', { content: 'Ship?' })
  await page.getByRole('link', { name: 'Main chat 1 unread' }).waitFor()
  await page.getByRole('link', { name: 'Needs you 1' }).waitFor()
})

test('a page that comes back into view tries its socket at once', async ({ page, mind }) => {
  const sockets = await tapSockets(page)
  await setVisibility(page, 'hidden')
  await page.clock.pauseAt((await page.evaluate('Date.now()')) + 2000)
  sockets[0].isDead = true
  await mind.call('POST /chat/reply', { content: 'missed' })
  await setVisibility(page, 'visible')
  await page.clock.runFor(5100)
  await expect.poll(() => sockets.length).toBe(2)
  await page.clock.resume()
  await expectTranscript(page, ['missed'])
})
