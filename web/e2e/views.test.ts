import { env } from 'node:process'
import { expect } from 'vitest'
import { expectAccessible, test, visit } from './fixtures'
import { setScene } from './scene'

const SCREENS = { desk: { width: 1280, height: 800 }, phone: { width: 375, height: 740 } }

/** The pages that the sidebar and the settings link to in an empty workspace. */
async function linkedPages(page) {
  await visit(page, '/settings')
  await page.getByRole('navigation', { name: 'Settings' }).waitFor()
  const paths = await page.locator('nav a').evaluateAll((links) => links.map(({ hash }) => hash.slice(1)))
  return Object.fromEntries([...paths, '/events', '/outbox'].map((path) => [path.split('/').at(-1) || 'main', path]))
}

/** With SCREENSHOTS set, it also leaves a picture of each view in that folder. */
async function inspect(page, pages, state) {
  for (const [name, path] of Object.entries(pages)) {
    await visit(page, path)
    for (const [screen, size] of Object.entries(SCREENS)) {
      await page.setViewportSize(size)
      await expect.poll(() => page.getByLabel('Loading').count()).toBe(0)
      for (const colorScheme of env.SCREENSHOTS ? ['dark', 'light'] : []) {
        await page.emulateMedia({ colorScheme })
        await page.screenshot({ path: `${env.SCREENSHOTS}/${state}-${screen}-${colorScheme}-${name}.png` })
      }
      // Colours do not depend on the width, so each theme is checked at one.
      await expectAccessible(page, [screen === 'desk' ? 'dark' : 'light'])
      const overflow = await page
        .locator('html, .page-body')
        .evaluateAll((boxes) => boxes.map((box) => box.scrollWidth - box.clientWidth))
      expect(Math.max(...overflow), `${name} on a ${screen}`).toBe(0)
    }
  }
}

test(
  'every view is accessible and fits its screen: empty and full, light and dark',
  { timeout: 300_000 },
  async ({ hub, page, owner, makeMind, model, outside }) => {
    const pages = await linkedPages(page)
    await inspect(page, pages, 'empty')
    const made = await setScene({ hub, owner, makeMind, model, outside })
    await page.reload()
    await inspect(page, { ...pages, ...made }, 'full')
  },
)

test('markup stays text in every field that a person, an agent or an outsider fills', async ({
  hub,
  page,
  owner,
  makeMind,
}) => {
  const markup = '<img src=x onerror=alert(1)>'
  const name = '<img src=x>'
  const mind = await makeMind('deployer')
  const send = await hub.join({ name, key: (await owner('POST /bus-tokens')).token })
  send({ type: 'chat', target: 'all', payload: markup })
  send({ type: 'channel_create', channel: markup })
  send({ type: 'chat', channel: markup, payload: markup })

  const quoted = await mind.call('POST /chat/reply', {
    content: `\`\`\`${markup}\n${markup}\n\`\`\`\n[${markup}](javascript:alert(1))`,
  })
  await mind.call('POST /chat/reply', { content: markup, target: name })
  await owner('POST /chat/send', { content: markup, target: 'deployer' })
  await owner('POST /chat/send', { content: markup, reply_to_id: quoted.id })
  const source = await owner('POST /sources', { name: 'shop', kind: 'generic', profile: 'deployer' })
  await hub.caller(source.secret)(`POST ${source.path}`, { text: markup, session_key: markup, type: markup })
  await owner('PUT /instructions/reaction', { content: markup })
  const task = `/tasks/${encodeURIComponent(markup)}`
  await mind.call('POST /tasks', { task_id: markup, title: markup, description: markup, project: markup })
  await mind.call(`POST ${task}/claim`, { paths: [markup], note: markup })
  await mind.call(`POST ${task}/notes`, { text: markup })
  await mind.call(`POST ${task}/release`, { evidence: [markup] })

  await expect.poll(async () => (await owner('GET /chat/threads')).count).toBe(3)
  const threads = (await owner('GET /chat/threads')).threads.filter(({ kind }) => kind !== 'main')
  const pages = ['/', '/traffic', `/agents/${encodeURIComponent(name)}`, '/sessions', '/tasks', task]
  for (const path of [...pages, ...threads.map(({ id }) => `/threads/${id}`)]) {
    await visit(page, path)
    await page.reload()
    await page.getByRole('main').getByText(markup).first().waitFor()
    expect(await page.locator('img[src=x], [onerror], [href^=javascript]').count(), path).toBe(0)
  }
  await page.keyboard.press('Control+k')
  await page.getByRole('textbox', { name: 'Search' }).fill('onerror')
  await page.getByRole('option').locator('mark').first().waitFor()
  expect(await page.locator('img[src=x]').count()).toBe(0)
})

test('the first load is under 250 KB', async ({ browser, page, mind }) => {
  await mind.call('POST /chat/reply', { content: '```rust\nlet answer = 42;\n```' })
  const fresh = await browser.newPage({ storageState: await page.context().storageState(), serviceWorkers: 'block' })
  await fresh.goto(page.url())
  await fresh.locator('.hljs-keyword').waitFor()
  const bytes = await fresh.evaluate(async () => {
    await document.fonts.ready
    return performance.getEntries().reduce((sum, { transferSize = 0 }) => sum + transferSize, 0)
  })
  expect(bytes).toBeGreaterThan(100_000)
  expect(bytes).toBeLessThan(250_000)
})

test('it can be installed, and opens without the hub', async ({ hub, page, owner }) => {
  await owner('GET /me')
  await page.evaluate('navigator.serviceWorker.ready')
  const browser = await page.context().newCDPSession(page)
  const { installabilityErrors } = await browser.send('Page.getInstallabilityErrors')
  expect(installabilityErrors.filter(({ errorId }) => errorId !== 'in-incognito')).toEqual([])

  await hub.kill()
  await page.reload()
  await page.getByText('The hub cannot be reached').waitFor()
  await hub.start()
  await page.getByText('No messages yet').waitFor()
})
