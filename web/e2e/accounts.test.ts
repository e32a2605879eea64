import { execSync } from 'node:child_process'
import { env } from 'node:process'
import { expect } from 'vitest'
import { ACCOUNT, expectAccessible, expectTranscript, say, signIn, test } from './fixtures'

test('from the printed link to a first reply', async ({ hub, page }) => {
  await page.goto(await hub.printedAddress())
  await page.getByLabel('Name').fill(ACCOUNT.name)
  await page.getByLabel('Email').fill(ACCOUNT.email)
  await page.getByLabel('Password').fill(ACCOUNT.password)
  await expectAccessible(page)
  await page.getByRole('button', { name: 'Create account' }).click()

  await page.getByRole('heading', { name: 'Make a mind' }).waitFor()
  await page.getByLabel('Name').fill('deployer')
  await page.getByRole('button', { name: 'Make mind' }).click()
  const shown = (name) => page.getByRole('figure', { name }).locator('pre').innerText()
  const paste = (line) => JSON.parse(execSync(line, { env: { PATH: env.PATH }, stdio: 'pipe' }))
  const [poll, key] = [await shown('Wait for a message'), await shown('Mind Key')]
  await page.getByText('Waiting to hear from deployer').waitFor()
  const greeting = paste(await shown('Say hello'))
  await page.getByText('deployer is connected.').waitFor()
  await expectAccessible(page)

  await page.getByRole('link', { name: 'Open the chat' }).click()
  await say(page, 'Is the release out?')
  await page.getByText('Waiting for deployer').waitFor()
  expect(paste(poll).messages).toMatchObject([{ content: 'Is the release out?' }])
  await page.getByText('Handed over to deployer').waitFor()
  await hub.caller(key)('POST /chat/reply', { content: 'It is **out**.' })
  await page.getByText('Acknowledged by deployer').waitFor()
  await expectTranscript(page, [greeting.content, 'Is the release out?', 'It is out.'])
  await expectAccessible(page)
})

test('an ended login leads to signing in, where a wrong password is explained', async ({ page, owner }) => {
  await owner('POST /me/password', { current: ACCOUNT.password, new: 'another password' })
  await signIn(page, ACCOUNT.password)
  expect(await page.getByRole('alert').innerText()).toMatch(/password/i)
  await signIn(page, 'another password')
  await page.getByText('No one is listening yet').waitFor()
})
