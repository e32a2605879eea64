import { expect } from 'vitest'
import { expectAccessible, expectTranscript, press, test, visit } from './fixtures'

test('a new profile answers a new conversation, with its tool calls folded away and its tokens counted', async ({
  page,
  owner,
  model,
}) => {
  await visit(page, '/settings/profiles')
  await press(page, 'New profile')
  await page.getByLabel('Name').fill('planner')
  await page.getByLabel('Prompt').fill('You plan.')
  await page.getByRole('checkbox', { name: 'recall' }).check()
  await expectAccessible(page)
  await press(page, 'Save')
  await page.getByText('1 tool').waitFor()

  await visit(page, '/sessions')
  await press(page, 'New conversation')
  await page.getByLabel('First message').fill('Remind me')
  await page.getByLabel('With').selectOption('planner')
  await press(page, 'Start')
  await page.getByText('planner is working').waitFor()
  await model.next().then((call) => call.useTool('recall', { in_seconds: 3600, note: 'the stand-up' }))
  const call = await model.next()
  call.say('I will ')
  await expectTranscript(page, ['Remind me', 'I will'])
  call.answer('remind you.')
  await page.getByText('planner is working').waitFor({ state: 'detached' })
  await expectTranscript(page, ['Remind me', 'I will remind you.'])

  await page
    .locator('.system')
    .filter({ hasText: /^\s*Recall\s*Set for .*: the stand-up/ })
    .waitFor()
  await page.getByText('1 tool call: recall').click()
  await page.getByRole('figure', { name: 'recall' }).getByText('the stand-up').waitFor()
  await expectAccessible(page)
  expect((await owner('GET /sessions')).sessions).toMatchObject([{ profile: 'planner', last_run: { status: 'done' } }])
  await visit(page, '/settings/usage')
  await page.getByText('2,000 tokens').waitFor()
})

test('a run is stopped and retried; once it has failed, it needs the person', async ({ page, owner, model }) => {
  const { id } = await owner('POST /sessions', { content: 'Sum it up' })
  await visit(page, `/threads/${id}`)
  await model.next()
  await press(page, 'Stop')
  await page.getByText('The run was stopped.').waitFor()
  await press(page, 'Retry')
  await model.next().then((call) => call.refuse('no such model'))
  await page.getByText(/The run failed.*no such model/).waitFor()
  await expectAccessible(page)

  await page.getByRole('link', { name: 'Needs you 1' }).click()
  await page.getByRole('heading', { name: 'Needs you' }).waitFor()
  await press(page, 'Retry')
  await model.next().then((call) => call.answer('All is well.'))
  await page.getByText('Nothing needs you').waitFor()
  await visit(page, `/threads/${id}`)
  await expectTranscript(page, ['Sum it up', 'All is well.'])
})

test('a session that continues a busy one links to it, and shows no hidden turn', async ({
  hub,
  page,
  owner,
  model,
}) => {
  await owner('PUT /instructions/reaction', { content: 'House rules' })
  const source = await owner('POST /sources', { name: 'shop', kind: 'generic' })
  for (const text of ['First', 'Second']) {
    await hub.caller(source.secret)(`POST ${source.path}`, { text, session_key: 'order', detail: 'in the envelope' })
    await model.next()
  }
  await page.getByRole('link', { name: 'shop: Second' }).click()
  await page.getByRole('link', { name: 'a session that was busy' }).click()
  await page.getByRole('heading', { name: 'shop: First' }).waitFor()
  await page.getByRole('log').getByText('First').waitFor()
  expect(await page.getByRole('main').textContent()).not.toMatch(/House rules|in the envelope/)
})
