import { stdout } from 'node:process'
import { expect } from 'vitest'
import { test } from './fixtures'

const MESSAGES = 100_000
const OPENINGS = 9
const PAGES_BACK = 100

const text = (index) => `Step ${index}: the **checkout** tests pass on \`main\`, and staging is next.`

test('opening and scrolling a long chat', async ({ browser, hub, page, owner, mind }) => {
  const storageState = await page.context().storageState()
  await page.goto('about:blank')
  const send = await hub.join(mind)
  for (let index = 1; index <= MESSAGES; index++) {
    send({ type: 'chat', target: 'people', payload: text(index) })
    if (index % 2000 === 0) await expect.poll(() => owner('GET /chat/unread')).toEqual({ count: index })
  }
  await owner('POST /chat/read')

  /** Opens the chat with nothing cached, and times it from the navigation to the frame after the newest message. */
  async function open() {
    const fresh = await browser.newPage({ storageState, serviceWorkers: 'block' })
    await fresh.addInitScript(() => {
      globalThis.drawn = new Promise((resolve) => {
        const look = () =>
          document.querySelector('article') ? setTimeout(() => resolve(performance.now())) : requestAnimationFrame(look)
        look()
      })
    })
    await fresh.goto(hub.origin)
    return { fresh, ms: await fresh.evaluate('drawn') }
  }

  const times = []
  for (let round = 0; round < OPENINGS; round++) {
    const { fresh, ms } = await open()
    times.push(Math.round(ms))
    await fresh.close()
  }

  const { fresh } = await open()
  const bytes = await fresh.evaluate(
    'document.fonts.ready.then(() => performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0))',
  )
  const transcript = fresh.getByRole('region', { name: 'Transcript' })
  const oldest = () => fresh.locator('[data-message]').first().getAttribute('data-message')
  const elements = []
  for (let turn = 0; turn < PAGES_BACK; turn++) {
    const before = await oldest()
    await transcript.evaluate((scroller) => scroller.scrollTo({ top: -scroller.scrollHeight }))
    await expect.poll(oldest, { interval: 20 }).not.toBe(before)
    elements.push(await fresh.locator('*').count())
  }

  times.sort((one, other) => one - other)
  stdout.write(`First load: ${bytes} bytes\nOpening: median ${times[OPENINGS >> 1]} ms of ${times.join(', ')}\n`)
  stdout.write(`Elements after 10, 50 and 100 pages back: ${[9, 49, 99].map((turn) => elements[turn]).join(', ')}\n`)
})
