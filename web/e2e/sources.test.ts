import { createHmac } from 'node:crypto'
import { expect } from 'vitest'
import { expectAccessible, press, shown, test, visit } from './fixtures'
import { BOT, writeToBot } from './outside'

async function manage(page, name, action) {
  await press(page, `Manage ${name}`)
  await page.getByRole('menuitem', { name: action }).click()
}

test('every kind of source is made in the form, and what it says to paste is accepted', async ({
  hub,
  page,
  owner,
  outside,
}) => {
  async function add(kind, fields = {}) {
    await press(page, 'New source')
    await page.getByLabel('Kind').selectOption(kind)
    for (const [label, text] of Object.entries({ Name: kind, ...fields }))
      await page.getByLabel(label, { exact: true }).fill(text)
    if (kind === 'telegram') await expectAccessible(page)
    await press(page, 'Add source')
  }
  async function deliver(address, headers, body) {
    const response = await fetch(address, {
      method: 'POST',
      headers: { 'Content-Type': 'application/json', ...headers },
      body,
    })
    expect(response.status, address).toBe(202)
    await press(page, 'Done')
  }
  const sign = (key, text, encoding = 'hex') => createHmac('sha256', key).update(text).digest(encoding)
  const now = Math.floor(Date.now() / 1000)
  await visit(page, '/settings/sources')

  await add('github')
  await page.getByText('GitHub needs an HTTPS address').waitFor()
  await expectAccessible(page)
  await deliver(
    await shown(page, 'Payload URL'),
    { 'X-GitHub-Event': 'push', 'X-Hub-Signature-256': `sha256=${sign(await shown(page, 'Secret'), '{}')}` },
    '{}',
  )

  await add('slack', { 'Signing secret': ' signing ', 'Allowed senders': 'U1, U2 U3' })
  await deliver(
    await shown(page, 'Request URL'),
    { 'X-Slack-Request-Timestamp': now, 'X-Slack-Signature': `v0=${sign('signing', `v0:${now}:{}`)}` },
    '{}',
  )

  await add('alertmanager')
  const [, url, credentials] = (await shown(page, 'alertmanager.yml')).match(/url: (\S+).*credentials: "(.*)"/s)
  await deliver(url, { Authorization: `Bearer ${credentials}` }, '{}')

  await add('cloudevents')
  await deliver(await shown(page, 'Sink'), Object.fromEntries([(await shown(page, 'Header')).split(': ')]), '{}')

  await add('standard')
  const key = Buffer.from((await shown(page, 'Secret')).replace('whsec_', ''), 'base64')
  await deliver(
    await shown(page, 'Endpoint'),
    { 'webhook-id': '1', 'webhook-timestamp': now, 'webhook-signature': `v1,${sign(key, `1.${now}.{}`, 'base64')}` },
    '{}',
  )

  await add('schedule', { Request: 'Sum up', When: 'at nine', 'Time zone': 'Europe/Oslo' })
  expect(await page.getByRole('alert').innerText()).toMatch(/cron/i)
  await page.getByLabel('When', { exact: true }).fill('0 9 * * MON-FRI')
  await press(page, 'Add source')
  await page.getByText('0 9 * * MON-FRI (Europe/Oslo)').waitFor()

  await add('telegram', { 'Bot token': BOT.reply_token })
  await page.getByText('there is nothing to paste').waitFor()
  await press(page, 'Done')
  await manage(page, 'telegram', 'Edit')
  await owner('PATCH /sources/telegram', { allow_senders: ['7'] })
  await page.getByLabel('Fetch updates').uncheck()
  await press(page, 'Save')
  await page.getByText('/telegram · answers go back').waitFor()
  await manage(page, 'telegram', 'How to connect')
  expect(await shown(page, 'Command')).toContain(`url=${hub.origin}/hooks/`)
  await press(page, 'Done')
  const allowed = (await owner('GET /sources')).sources.flatMap(({ allow_senders }) => allow_senders)
  expect(allowed.sort()).toEqual(['7', 'U1', 'U2', 'U3'])

  await manage(page, 'telegram', 'Send a test event')
  await page.getByText(/The token belongs to .*shop_bot/).waitFor()
  await outside.next(`/bot${BOT.reply_token}/getMe`)
  await page.getByRole('link', { name: 'See where it went' }).click()
  await page.getByRole('figure', { name: 'Payload' }).waitFor()
})

test('a stranger is allowed or dismissed, and an answer that was refused is sent again, each with one tap', async ({
  hub,
  page,
  owner,
  mind,
  outside,
}) => {
  const bot = await owner('POST /sources', { ...BOT, profile: mind.name })
  const markup = '<img src=x onerror=alert(1)>'
  await writeToBot(hub, bot, { id: 501, first_name: 'Customer' }, 'Hello')
  await writeToBot(hub, bot, { id: 501, first_name: 'Customer' }, 'Where is my parcel?')
  await writeToBot(hub, bot, { id: 502, first_name: markup }, markup)
  await expect.poll(async () => (await owner('GET /events?status=held')).count).toBe(3)
  await visit(page, '/needs-you')
  const need = (text) => page.getByRole('main').getByRole('listitem').filter({ hasText: text })
  await page.getByRole('link', { name: 'Needs you 2' }).waitFor()
  await need(`User 502 (${markup})`).getByLabel('Dismiss').click()
  await need('Where is my parcel?').getByRole('button', { name: 'Allow' }).click()
  await page.getByText('Nothing needs you').waitFor()
  expect((await owner('GET /sources')).sources[0].allow_senders).toEqual(['501'])

  outside.refusal = 'Forbidden: bot was blocked by the user'
  const [record] = (await mind.call('GET /chat/poll?wait=20')).messages
  await mind.call('POST /chat/reply', { content: 'It left today.', reply_to_id: record.id })
  await expect.poll(async () => (await owner('GET /outbox?status=failed')).count).toBe(1)
  await page.reload()
  await need('blocked by the user').getByRole('link').click()
  await page.getByText(/Not delivered: .*blocked by the user/).waitFor()
  await visit(page, '/needs-you')
  await need('blocked by the user').waitFor()
  outside.refusal = undefined
  await press(page, 'Retry')
  expect(JSON.parse((await outside.next('/sendMessage')).body).text).toBe('It left today.')
  await page.getByText('Nothing needs you').waitFor()

  await visit(page, '/outbox')
  await page.getByRole('listitem').filter({ hasText: 'Sent' }).getByRole('link').click()
  await page.getByText('deployer will remember it').waitFor()
})

test('neither newer failures nor a flood from one stranger hide what came before', async ({
  hub,
  page,
  owner,
  mind,
  outside,
}) => {
  const bot = await owner('POST /sources', { ...BOT, profile: mind.name, allow_senders: ['501'] })
  const count = async (list) => (await owner(`GET ${list}&limit=500`)).count
  await writeToBot(hub, bot, { id: 501 }, 'Where is my parcel?')
  outside.refusal = 'Forbidden'
  const [record] = (await mind.call('GET /chat/poll?wait=20')).messages
  await mind.call('POST /chat/reply', { content: 'It left today.', reply_to_id: record.id })
  await writeToBot(hub, bot, { id: 502 }, 'Is this the shop?')
  for (let index = 0; index < 100; index++) await writeToBot(hub, bot, { id: 503 }, `Offer ${index}`)
  await owner('POST /webhooks', { url: `${outside.url}/receiver`, topics: ['tasks'] })
  for (let index = 0; index < 50; index++) await owner('POST /tasks', { task_id: `t${index}`, title: 'Release' })
  await expect.poll(() => Promise.all(['/outbox?status=failed', '/events?status=held'].map(count))).toEqual([51, 101])

  await visit(page, '/needs-you')
  const need = (text) => page.getByRole('main').getByRole('listitem').filter({ hasText: text })
  await page.getByRole('link', { name: 'Needs you 52' }).waitFor()
  await need('Is this the shop?').waitFor()
  await need('Offer 99').waitFor()
  await page.getByRole('link', { name: 'See older failed deliveries' }).click()
  await page.getByRole('radio', { name: 'Failed', checked: true }).waitFor({ state: 'attached' })

  await visit(page, '/needs-you')
  const reply = page.getByRole('listitem').filter({ has: page.locator('[href*="/messages/"]') })
  await need('Could not deliver').first().getByLabel('Dismiss').click()
  await reply.getByLabel('Dismiss').click()
  await reply.waitFor({ state: 'detached' })
  expect(await page.getByText('See older').count()).toBe(0)

  await visit(page, `/threads/${record.thread_id}`)
  await page.getByText('Not delivered').waitFor()
  outside.refusal = undefined
  await press(page, 'Retry')
  await page.getByText('Not delivered').waitFor({ state: 'detached' })
  expect(JSON.parse((await outside.next('/sendMessage')).body).text).toBe('It left today.')
})

test('an outgoing webhook gets the topics chosen, signed with the secret shown', async ({ page, owner, outside }) => {
  await visit(page, '/settings/sources')
  await press(page, 'New webhook')
  await page.getByLabel('URL').fill(`${outside.url}/receiver`)
  await page.getByLabel('Tasks').check()
  await expectAccessible(page)
  await press(page, 'Add webhook')
  const key = Buffer.from((await shown(page, 'Secret')).replace('whsec_', ''), 'base64')
  await press(page, 'Done')
  await page.getByText(/Tasks, failures|Failures, tasks/).waitFor()

  await owner('POST /tasks', { task_id: 'release', title: 'Release' })
  const { headers, body } = await outside.next('/receiver')
  const signed = `${headers['webhook-id']}.${headers['webhook-timestamp']}.${body}`
  expect(headers['webhook-signature']).toBe(`v1,${createHmac('sha256', key).update(signed).digest('base64')}`)

  await press(page, 'Delete')
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click()
  await page.getByText('No webhooks yet').waitFor()
})
