import axe from 'axe-core'
import { execFileSync } from 'node:child_process'
import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { chromium } from 'playwright-core'
import { test as base, expect } from 'vitest'
import { Hub } from './hub'
import { Model } from './model'
import { Outside } from './outside'

export const ACCOUNT = { name: 'owner', email: 'owner@example.org', password: 'a long password' }

/* eslint-disable no-empty-pattern -- Vitest learns what a fixture needs from its pattern. */
export const test = base.extend({
  browser: [
    async ({}, use) => {
      const executablePath = execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim()
      const browser = await chromium.launch({ executablePath })
      await use(browser)
      await browser.close()
    },
    { scope: 'file' },
  ],

  async model({}, use) {
    const model = new Model()
    await model.start()
    await use(model)
    model.stop()
  },

  async outside({}, use) {
    const outside = new Outside()
    await outside.start()
    await use(outside)
    outside.stop()
  },

  async hub({ model, outside }, use) {
    const folder = await mkdtemp(join(tmpdir(), 'synapse-e2e-'))
    const config = join(folder, 'hub.toml')
    await writeFile(
      config,
      `allow_private_urls = true
      services = { telegram_api = "${outside.url}", slack_api = "${outside.url}", github_api = "${outside.url}" }
      models.default = { base_url = "${model.url}", model = "scripted" }`,
    )
    const hub = new Hub(join(folder, 'data'), config)
    await hub.start()
    await use(hub)
    await hub.kill()
    await rm(folder, { recursive: true })
  },

  /** A page that fails its test if it throws, breaks the hub's policy or asks another origin for anything. */
  async page({ browser, hub }, use) {
    const page = await browser.newPage({ reducedMotion: 'reduce' })
    const faults = []
    page.setDefaultTimeout(20_000)
    page.on('dialog', (dialog) => faults.push(`a script ran: ${dialog.message()}`))
    page.on('pageerror', (error) => faults.push(error.message))
    page.on('console', (line) => /Content Security Policy|TypeError/.test(line.text()) && faults.push(line.text()))
    page.on('request', (request) => new URL(request.url()).origin === hub.origin || faults.push(request.url()))
    await use(page)
    await page.close()
    expect(faults).toEqual([])
  },

  /** The API as the owner, who is signed in on `page` and looks at the main chat. */
  async owner({ hub, page }, use) {
    const [, code] = (await hub.printedAddress()).split('code=')
    const { token } = await hub.caller()('POST /register', { ...ACCOUNT, code })
    const isWatching = page
      .waitForEvent('websocket')
      .then((socket) => socket.waitForEvent('framereceived', ({ payload }) => JSON.parse(payload).type === 'welcome'))
    await page.goto(hub.origin)
    await signIn(page, ACCOUNT.password)
    await isWatching
    await use(hub.caller(token))
  },

  async makeMind({ hub, owner }, use) {
    await use(async (name) => {
      const mind = await owner('POST /minds', { name })
      return { ...mind, call: hub.caller(mind.key) }
    })
  },

  async mind({ makeMind }, use) {
    await use(await makeMind('deployer'))
  },
})

export async function signIn(page, password) {
  await page.getByLabel('Email').fill(ACCOUNT.email)
  await page.getByLabel('Password').fill(password)
  await page.getByRole('button', { name: 'Sign in' }).click()
}

export function visit(page, path) {
  return page.goto(new URL(`#${path}`, page.url()).href)
}

/** Picks `action` from the menu of the message that holds `text`. */
export async function act(page, text, action) {
  const row = page.getByRole('article').filter({ hasText: text })
  await row.hover()
  await row.getByLabel('More actions').click()
  await page.getByRole('menuitem', { name: action }).click()
}

/** The text of the box with the caption `name`. */
export function shown(page, name) {
  return page.getByRole('figure', { name, exact: true }).locator('pre').innerText()
}

export function press(page, name) {
  return page.getByRole('button', { name, exact: true }).last().click()
}

export async function say(page, text) {
  await page.getByRole('textbox', { name: 'Message', exact: true }).fill(text)
  await page.keyboard.press('Enter')
}

/** Waits until the transcript's messages, streams included, are `texts`. */
export function expectTranscript(page, texts) {
  return expect.poll(() => page.getByRole('log').locator('.markdown').allInnerTexts()).toEqual(texts)
}

export async function expectAccessible(page, themes = ['dark', 'light']) {
  if (!(await page.evaluate('!!window.axe'))) await page.evaluate(axe.source)
  for (const colorScheme of themes) {
    await page.emulateMedia({ colorScheme })
    const violations = await page.evaluate("axe.run({ resultTypes: ['violations'] }).then((found) => found.violations)")
    expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([])
  }
}
