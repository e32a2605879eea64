import { expect } from 'vitest'
import { expectAccessible, expectTranscript, press, say, test } from './fixtures'

const ROUTING = `
\`\`\`route
source = "shop"
session_key = "order:{{ payload.order }}"
profile = "deployer"
request = "{{ payload.note }}"
\`\`\`
`

test.for([
  ['desk', 1280],
  ['phone', 375],
])(
  'on a %s, two webhooks of one key are one session, which a polling mind answers',
  async ([device, width], { hub, page, owner, mind }) => {
    await page.setViewportSize({ width, height: 720 })
    const source = await owner('POST /sources', { name: 'shop', kind: 'generic' })
    await owner('PUT /instructions/routing', { content: ROUTING })

    async function ask(note, answer) {
      await hub.caller(source.secret)(`POST ${source.path}`, { order: 41, note })
      const { messages } = await mind.call('GET /chat/poll?wait=20')
      await mind.call('POST /chat/reply', { content: answer, reply_to_id: messages[0].id })
    }

    await ask('Where is my <b>parcel</b>?', 'It left today.')
    if (device === 'phone') await page.getByLabel('Open the menu').click()
    await page.getByRole('link', { name: 'shop: Where is my <b>parcel</b>?' }).click()
    await ask('Can it come sooner?', 'Tomorrow, then.')
    await expectTranscript(page, ['It left today.', 'Tomorrow, then.'])
    expect(await page.getByLabel('Recent sessions').locator('a').count()).toBe(1)

    const notices = page.getByRole('log').getByRole('group')
    expect(await notices.locator('.request').allInnerTexts()).toEqual([
      'Where is my <b>parcel</b>?',
      'Can it come sooner?',
    ])
    await notices.last().click()
    const payload = await page.getByRole('figure', { name: 'Payload' }).locator('pre').innerText()
    expect(JSON.parse(payload)).toEqual({ order: 41, note: 'Can it come sooner?' })
    expect(await notices.last().getByRole('definition').allInnerTexts()).toEqual(
      expect.arrayContaining(['A routing rule', 'order:41', 'deployer']),
    )
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(width)
    await expectAccessible(page)
  },
)

test('an answer in a session that the person wrote in is unread until they open it', async ({
  hub,
  page,
  owner,
  mind,
}) => {
  const source = await owner('POST /sources', { name: 'shop', kind: 'generic', profile: mind.name })
  await hub.caller(source.secret)(`POST ${source.path}`, { text: 'Refund asked' })
  await page.getByRole('link', { name: 'shop: Refund asked' }).click()
  await page.getByText('Answered by deployer').waitFor()
  await say(page, 'Grant it')
  await page.getByText('Waiting for deployer').waitFor()
  await page.getByRole('link', { name: 'Main chat' }).click()
  await page.getByText('No messages yet').waitFor()

  const { messages } = await mind.call('GET /chat/poll')
  await mind.call('POST /chat/reply', { content: 'Granted', thread_id: messages[0].thread_id })
  await page.getByRole('link', { name: 'shop: Refund asked 1 unread' }).click()
  await expectTranscript(page, ['Grant it', 'Granted'])
  await expect.poll(() => page.title()).toBe('shop: Refund asked · Synapse')
  expect(await owner('GET /chat/unread')).toEqual({ count: 0 })
})

test('a session is deleted, with its event', async ({ hub, page, owner, mind }) => {
  const source = await owner('POST /sources', { name: 'shop', kind: 'generic', profile: mind.name })
  await hub.caller(source.secret)(`POST ${source.path}`, { text: 'Forget me' })
  await page.getByRole('link', { name: 'shop: Forget me' }).click()
  await press(page, 'Manage this session')
  await page.getByRole('menuitem', { name: 'Delete' }).click()
  await press(page, 'Delete')
  await page.getByText('No sessions yet').waitFor()
  await page.getByRole('link', { name: 'shop: Forget me' }).waitFor({ state: 'detached' })
  expect((await owner('GET /events')).events).toEqual([])
})

test('a session that does not exist says so', async ({ hub, page, owner }) => {
  const refusal = await owner('GET /sessions/999').catch(({ message }) => message.toLowerCase())
  await page.goto(`${hub.origin}/#/sessions/999`)
  expect(refusal).toContain((await page.getByRole('alert').innerText()).toLowerCase())
})
