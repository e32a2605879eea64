import { expect } from 'vitest'
import { ACCOUNT, expectAccessible, expectTranscript, press, shown, test, visit } from './fixtures'

test("a mind's new key ends the old one, and a bus token can be revoked", async ({ hub, page, owner, mind }) => {
  await visit(page, '/settings/minds')
  await press(page, 'Manage deployer')
  await page.getByRole('menuitem', { name: 'Make a new key' }).click()
  await press(page, 'Make a new key')
  expect(await hub.caller(await shown(page, 'Mind Key'))('GET /me')).toMatchObject({ name: 'deployer' })
  await expect(mind.call('GET /me')).rejects.toThrow('401')
  await expectAccessible(page)
  await press(page, 'Done')

  await visit(page, '/settings/tokens')
  await press(page, 'New token')
  await press(page, 'Done')
  await press(page, 'Revoke')
  await page.getByRole('dialog').getByRole('button', { name: 'Revoke' }).click()
  await page.getByText('No bus tokens yet').waitFor()
  expect(await owner('GET /bus-tokens')).toEqual({ bus_tokens: [] })
})

test('an invited person joins, and their removal names the keys that they made', async ({ hub, page, owner }) => {
  await visit(page, '/settings/people')
  await press(page, 'Invite')
  const [, code] = (await shown(page, 'Invitation link')).split('code=')
  const { token } = await hub.caller()('POST /register', {
    ...ACCOUNT,
    name: 'guest',
    email: 'guest@example.org',
    code,
  })
  await hub.caller(token)('POST /minds', { name: 'scout' })
  await page.reload()
  await press(page, 'Remove')
  await page.getByRole('dialog').getByRole('button', { name: 'Remove' }).click()
  await page.getByRole('dialog', { name: 'These keys still work' }).getByText('scout').waitFor()
  expect((await owner('GET /people')).people).toHaveLength(1)
})

test('a new password keeps this page signed in and live, and the theme outlasts a reload', async ({ page, mind }) => {
  await visit(page, '/settings/account')
  await press(page, 'Change password')
  await page.getByLabel('Current password').fill(ACCOUNT.password)
  await page.getByLabel('New password').fill('another password')
  await press(page, 'Change')
  await page.getByText('Password changed').waitFor()
  await page.getByRole('radio', { name: 'Dark' }).check()
  await page.getByRole('link', { name: 'Main chat' }).click()
  await mind.call('POST /chat/reply', { content: 'still here' })
  await expectTranscript(page, ['still here'])
  await page.reload()
  await expect.poll(() => page.evaluate('getComputedStyle(document.body).backgroundColor')).toBe('rgb(23, 25, 28)')
})

test('a source takes an event, on which an unsaved rule is previewed; a broken rule names its line', async ({
  hub,
  page,
  owner,
  mind,
}) => {
  await page.getByRole('link', { name: mind.name }).waitFor()
  await visit(page, '/settings/sources')
  await press(page, 'New source')
  await page.getByLabel('Name').fill('shop')
  await page.getByLabel('Answered by').selectOption('deployer')
  await press(page, 'Add source')
  const { pathname } = new URL(await shown(page, 'Address'))
  await hub.caller(await shown(page, 'Secret'))(`POST ${pathname}`, { order: 41 })

  await visit(page, '/settings/routing')
  const field = page.getByLabel('Text of the routing document')
  await field.fill('Prose\n\n```route\nsession_key = \n```')
  await press(page, 'Save')
  expect(await page.getByRole('alert').innerText()).toMatch(/line 4/i)
  await field.fill('```route\nsession_key = "order:{{ payload.order }}"\n```')
  await press(page, 'Preview')
  await page.getByRole('definition').getByText('order:41').waitFor()
  expect(await owner('GET /instructions/routing')).toMatchObject({ version: 0 })
})

test('a setting is saved', async ({ page, owner }) => {
  await visit(page, '/settings/workspace')
  await page.getByLabel('Continue a session within').fill('0.5')
  await page.getByLabel('Keep history for').fill('90')
  await press(page, 'Save')
  await page.getByText('Settings saved').waitFor()
  expect(await owner('GET /settings')).toMatchObject({ reaction_session_ttl_minutes: 0.5, retention_days: 90 })
  await page.getByLabel('Keep history for').clear()
  await press(page, 'Save')
  await expect.poll(() => owner('GET /settings')).toMatchObject({ retention_days: null })
})

test('each document has its own versions, which are compared and restored', async ({ page, owner }) => {
  for (const [doc, tab] of [
    ['reaction', 'instructions'],
    ['routing', 'routing'],
  ]) {
    await visit(page, `/settings/${tab}`)
    const field = page.getByLabel(doc === 'routing' ? 'Text of the routing' : 'Text of the instructions')
    for (const version of [1, 2]) {
      await field.fill(`Kept\n${doc} ${version}`)
      await press(page, 'Save')
      await page.getByLabel(`View version ${version}`).waitFor()
    }
    await press(page, 'View version 2')
    await expect.poll(() => page.locator('del, ins').allInnerTexts()).toEqual([`${doc} 1`, `${doc} 2`])
    await press(page, 'Close')
    await press(page, 'View version 1')
    await page.getByRole('radio', { name: 'If restored' }).check()
    expect(await page.locator('del, ins').allInnerTexts()).toEqual([`${doc} 2`, `${doc} 1`])
    await expectAccessible(page)
    await press(page, 'Restore')
    await expect.poll(() => field.inputValue()).toBe(`Kept\n${doc} 1`)
    expect(await owner(`GET /instructions/${doc}`)).toEqual({ doc, version: 3, content: `Kept\n${doc} 1` })
  }
})
