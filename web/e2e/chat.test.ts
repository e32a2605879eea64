import { Buffer } from 'node:buffer'
import { readFile } from 'node:fs/promises'
import { expect } from 'vitest'
import { expectAccessible, expectTranscript, say, test } from './fixtures'

test('a stream grows as it arrives, and becomes one message if it is kept', async ({ hub, page, mind }) => {
  const next = await hub.openStream(mind, { keep: true })
  next('chunk', 'The release ')
  await expectTranscript(page, ['The release'])
  next('chunk', 'is out.')
  await expectTranscript(page, ['The release is out.'])
  next('done')
  await page.getByText('Writing…').waitFor({ state: 'detached' })
  await page.getByText('not stored').waitFor({ state: 'detached' })
  await expectTranscript(page, ['The release is out.'])
  await page.reload()
  await expectTranscript(page, ['The release is out.'])
})

test('an aborted stream says so, and stays in its place', async ({ hub, page, mind }) => {
  const next = await hub.openStream(mind)
  next('chunk', 'The release')
  next('abort', 'the model timed out')
  await page.getByText('Aborted: the model timed out').waitFor()
  await say(page, 'Try again')
  await expectTranscript(page, ['The release', 'Try again'])
  await expectAccessible(page)
})

test('edits and deletions show live, and markup stays text', async ({ page, mind }) => {
  const markup = '<img src=x onerror=alert(1)>'
  const first = await mind.call('POST /chat/reply', { content: 'first' })
  const second = await mind.call('POST /chat/reply', { content: 'second' })
  await expectTranscript(page, ['first', 'second'])
  await mind.call(`PATCH /chat/messages/${first.id}`, { content: `${markup} ![chart](https://example.invalid/a.png)` })
  await mind.call(`DELETE /chat/messages/${second.id}`)
  await expectTranscript(page, [`${markup} chart`])
})

test('a picked file reaches the mind with its text, and downloads again', async ({ page, mind }) => {
  const file = { name: 'résumé of the run.txt', mimeType: 'text/plain', buffer: Buffer.from('all green') }
  const [picker] = await Promise.all([page.waitForEvent('filechooser'), page.getByLabel('Attach files').click()])
  await picker.setFiles(file)
  await say(page, 'The log,\nas promised')
  const { messages } = await mind.call('GET /chat/poll?wait=20')
  expect(messages).toMatchObject([{ content: 'The log,\nas promised', files: [{ name: file.name, size: 9 }] }])

  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('log').getByRole('button', { name: file.name }).click(),
  ])
  expect(download.suggestedFilename()).toBe(file.name)
  expect(await readFile(await download.path())).toEqual(file.buffer)
})

test('across a crash of the hub, nothing is lost or doubled', async ({ hub, page, mind }) => {
  await say(page, 'before')
  await expectTranscript(page, ['before'])
  await hub.kill()
  await page.getByText('Reconnecting…').waitFor()
  await say(page, 'during')
  await page.getByText('Not sent.').waitFor()

  await page.context().setOffline(true)
  await hub.start()
  await mind.call('POST /chat/reply', { content: 'missed' })
  await page.context().setOffline(false)
  await expectTranscript(page, ['before', 'missed', 'during'])
  await page.getByRole('button', { name: 'Retry' }).click()
  await page.getByText('Sending…').waitFor({ state: 'detached' })
  await page.getByRole('textbox').fill('a draft')
  await page.reload()
  await expectTranscript(page, ['before', 'missed', 'during'])
  expect(await page.getByRole('textbox').inputValue()).toBe('a draft')
})

test('scrolling up loads older messages, and keeps the place', async ({ page, owner, mind }) => {
  const texts = Array.from({ length: 70 }, (_, index) => `step ${index}`)
  for (const content of texts) await mind.call('POST /chat/reply', { content })
  await owner('POST /chat/read')
  await page.reload()
  await expectTranscript(page, texts.slice(20))

  const transcript = page.getByRole('region', { name: 'Transcript' })
  await transcript.evaluate((scroller) => scroller.scrollTo({ top: -scroller.scrollHeight }))
  await expectTranscript(page, texts)
  const height = async () => (await page.getByText('step 20').boundingBox()).y
  const before = await height()
  expect(before).toBeGreaterThan(0)
  expect(before).toBeLessThan(300)

  await mind.call('POST /chat/reply', { content: 'news' })
  await page.getByRole('link', { name: 'Main chat 1 unread' }).waitFor()
  expect(await height()).toBeCloseTo(before, -1)
  await page.getByLabel('Go to the newest message').click()
  await page.getByRole('link', { name: 'Main chat', exact: true }).waitFor()
})
