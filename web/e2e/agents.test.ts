import { exec } from 'node:child_process'
import { mkdtemp, readFile, rm, symlink } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, onTestFinished } from 'vitest'
import { hubBinary } from '../scripts/hub-binary.js'
import { ACCOUNT, expectAccessible, expectTranscript, press, say, shown, test } from './fixtures'

test('where no one is listening, the lines shown connect a coding agent', async ({ page, owner }) => {
  const home = await mkdtemp(join(tmpdir(), 'synapse-home-'))
  onTestFinished(() => rm(home, { recursive: true }))
  await symlink(hubBinary, join(home, 'synapse-hub'))
  async function paste(typed = '') {
    const lines = await shown(page, 'Run where the agent is installed')
    const running = promisify(exec)(lines, { cwd: home, env: { HOME: home, PATH: home } })
    running.child.stdin.end(typed)
    await running
  }

  await page.getByRole('link', { name: 'Connect an agent' }).click()
  await page.getByRole('radio', { name: 'Gemini CLI' }).check()
  await page.getByText(ACCOUNT.email).waitFor()
  await paste(ACCOUNT.password)
  expect(await readFile(join(home, '.gemini/settings.json'), 'utf8')).toContain('synapse')

  await page.getByLabel('Name').fill('deployer')
  await press(page, 'Make mind')
  await page.getByText('Waiting to hear from deployer').waitFor()
  await paste()
  expect(await readFile(join(home, '.claude/settings.json'), 'utf8')).toContain('synapse')
  expect((await owner('GET /minds')).minds.map(({ name }) => name).sort()).toEqual(['deployer', 'gemini'])
})

test('agents that go in circles are paused from the notice of it', async ({ page, owner, makeMind }) => {
  const minds = [await makeMind('deployer'), await makeMind('reviewer')]
  let last
  for (let turn = 0; turn <= 100; turn++) {
    const [from, to] = turn % 2 ? minds : minds.toReversed()
    last = await from.call('POST /chat/reply', { content: 'Thank you!', target: to.name, reply_to_id: last?.id })
  }
  await press(page, 'Pause reviewer')
  await page.getByRole('button', { name: 'Resume reviewer' }).waitFor()
  expect((await owner('GET /chat/status')).paused).toEqual(['reviewer'])
  await expectAccessible(page)
})

test("a seat's answers show in its mind's view, and are read there", async ({ hub, page, owner, makeMind }) => {
  const [mind, namesake] = [await makeMind('claude'), await makeMind('claude/2')]
  await mind.call('PUT /seats/left', {})
  const seat = hub.caller(mind.key, { 'Synapse-Seat': 'left' })

  await page.getByRole('link', { name: namesake.name }).waitFor()
  await page.getByRole('link', { name: /claude$/ }).click()
  await say(page, 'Run the tests')
  await seat('GET /chat/poll?wait=20')
  await namesake.call('POST /chat/reply', { content: 'I am no seat' })
  await seat('POST /chat/reply', { content: 'All green' })
  await expectTranscript(page, ['Run the tests', 'All green'])
  await expect
    .poll(async () => (await owner('GET /chat/unread/messages')).messages)
    .toMatchObject([{ sender: 'claude/2' }])

  await page.getByRole('link', { name: 'Tasks' }).click()
  await page.getByRole('log').waitFor({ state: 'detached' })
  await seat('POST /chat/reply', { content: 'Signing off' })
  await mind.call('DELETE /seats/left')
  await page.getByRole('link', { name: 'claude 1 unread' }).click()
  await expectTranscript(page, ['Run the tests', 'All green', 'Signing off'])
  await expect.poll(() => owner('GET /chat/unread')).toEqual({ count: 1 })
})
