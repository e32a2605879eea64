import { Buffer } from 'node:buffer'
import { readFile } from 'node:fs/promises'
import { expect } from 'vitest'
import { act, press, visit, expectAccessible, expectTranscript, say, test } from './fixtures'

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
    page.getByRole('log').getByLabel(`Download ${file.name}`).click(),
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
  await page.locator('.unsent').waitFor({ state: 'detached' })
  await expect.poll(async () => (await mind.call('GET /chat/history')).count).toBe(3)
  await page.getByRole('textbox').fill('a draft')
  await page.reload()
  await expectTranscript(page, ['before', 'missed', 'during'])
  expect(await page.getByRole('textbox').inputValue()).toBe('a draft')
})

test('scrolling up loads older messages, and keeps the place', async ({ page, mind }) => {
  const texts = Array.from({ length: 70 }, (_, index) => `step ${index}`)
  for (const content of texts) await mind.call('POST /chat/reply', { content })
  await page.reload()
  await expectTranscript(page, texts.slice(20))
  await page.getByRole('link', { name: 'Main chat', exact: true }).waitFor()
  await expect.poll(() => mind.call('GET /chat/unread?role=human')).toEqual({ count: 0 })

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

test('a message that could not be sent outlasts a reload, and goes on a retry', async ({ page, mind }) => {
  await page.route('**/chat/send', (route) => route.abort())
  await say(page, 'Hold the release')
  await page.getByText('Not sent.').waitFor()
  await page.unrouteAll()
  await page.reload()
  await press(page, 'Retry')
  expect((await mind.call('GET /chat/poll?wait=20')).messages).toMatchObject([{ content: 'Hold the release' }])
})

test('a person quotes, completes a name, edits and deletes', async ({ page, mind }) => {
  const asked = await mind.call('POST /chat/reply', { content: 'Shall I ship?' })
  await page.getByRole('link', { name: 'deployer' }).waitFor()
  await page.getByText('Shall I ship?').hover()
  await press(page, 'Reply')
  await page.keyboard.type('Yes @dep')
  await expectAccessible(page)
  await page.keyboard.press('Enter')
  await page.keyboard.type('ship\n')
  const [sent] = (await mind.call('GET /chat/poll?wait=20')).messages
  expect(sent).toMatchObject({ content: 'Yes @deployer ship', reply_to_id: asked.id, target: 'deployer' })

  await page.getByText('Handed over to deployer').waitFor()
  await page.keyboard.press('ArrowUp')
  await page.getByLabel('Edited text').fill('Not yet')
  await page.keyboard.press('Enter')
  expect((await mind.call('GET /chat/poll?wait=20')).messages).toMatchObject([{ id: sent.id, content: 'Not yet' }])

  await expectTranscript(page, ['Shall I ship?', 'Not yet'])
  await act(page, 'Not yet', 'Delete')
  await press(page, 'Delete')
  await expectTranscript(page, ['Shall I ship?'])
  expect((await mind.call('GET /chat/history')).count).toBe(1)
})

test("each agent, the agents' traffic and a channel have a view of their own", async ({
  hub,
  page,
  mind,
  makeMind,
}) => {
  const tester = await makeMind('shop/tester')
  await visit(page, '/traffic')
  await page.getByText('All quiet').waitFor()
  await mind.call('POST /chat/reply', { content: 'Shipped' })
  await tester.call('POST /chat/reply', { content: 'Tested' })
  await tester.call('POST /chat/reply', { content: 'Between us', target: 'deployer' })
  await expectTranscript(page, ['Between us'])

  await page.getByRole('link', { name: 'shop/tester 1 unread' }).click()
  await say(page, 'Thanks')
  await expectTranscript(page, ['Tested', 'Thanks'])
  await page.getByRole('link', { name: 'Main chat 1 unread' }).click()
  await expectTranscript(page, ['Shipped', 'Tested', 'Thanks'])
  expect((await mind.call('GET /chat/poll')).messages).toMatchObject([{ content: 'Between us' }])

  const send = await hub.join(mind)
  send({ type: 'channel_create', channel: 'release' })
  send({ type: 'chat', channel: 'release', payload: 'Tag is cut' })
  await page.getByRole('link', { name: 'release' }).click()
  await expectTranscript(page, ['Tag is cut'])
  await say(page, 'Good')
  await expect.poll(async () => (await mind.call('GET /chat/poll')).messages).toMatchObject([{ content: 'Good' }])
})

test('a reference and a search both jump into old history, and scrolling leads back', async ({ page, mind }) => {
  const old = await mind.call('POST /chat/reply', { content: 'The Straße is closed' })
  for (let step = 0; step < 260; step++) await mind.call('POST /chat/reply', { content: `step ${step}` })
  await mind.call('POST /chat/reply', { content: `See #${old.id}` })
  await page.getByRole('link', { name: `#${old.id}` }).click()
  await page.getByText('The Straße is closed').waitFor()
  await page.getByLabel('Go to the newest message').click()
  await page.getByText('step 259').waitFor()

  await page.keyboard.press('Control+k')
  await page.getByRole('textbox', { name: 'Search' }).fill('strasse clo')
  await page.getByRole('option', { name: /Straße/ }).waitFor()
  await expectAccessible(page)
  await page.keyboard.press('Enter')
  await page.getByRole('article').getByText('The Straße is closed').waitFor()

  const transcript = page.getByRole('region', { name: 'Transcript' })
  const scrollDown = () => transcript.evaluate((scroller) => scroller.scrollTo({ top: 0 }))
  await expect.poll(() => scrollDown().then(() => page.getByText('step 259').count())).toBe(1)
  expect(await page.getByRole('article').count()).toBe(200)
})

test('a dropped and a pasted file are sent together, and open as previews', async ({ page, mind }) => {
  const field = page.getByRole('textbox')
  await field.evaluate(async (target) => {
    const holding = (file) => [new DataTransfer()].map((transfer) => (transfer.items.add(file), transfer))[0]
    const picture = new File([await (await fetch('/icon-192.png')).blob()], 'shot.png', { type: 'image/png' })
    const log = new File(['<b>all green</b>'], 'run.log', { type: 'text/plain' })
    target.dispatchEvent(new ClipboardEvent('paste', { clipboardData: holding(picture), bubbles: true }))
    target.dispatchEvent(new DragEvent('drop', { dataTransfer: holding(log), bubbles: true }))
  })
  await press(page, 'Send')
  const { messages } = await mind.call('GET /chat/poll?wait=20')
  expect(messages).toMatchObject([{ files: [{ name: 'shot.png' }, { name: 'run.log' }] }])
  await expect
    .poll(() =>
      page
        .getByRole('log')
        .locator('img')
        .evaluate((image) => image.naturalWidth),
    )
    .toBe(192)
  await press(page, 'Open run.log')
  await page.getByRole('dialog').getByText('<b>all green</b>').waitFor()
})

test('a paused agent gets its mail once it is resumed, and a seat shows where it works', async ({ page, mind }) => {
  await page.getByRole('link', { name: 'deployer' }).click()
  await press(page, 'Pause')
  await page.getByText('deployer is paused').waitFor()
  await say(page, 'Hold on')
  await page.getByText('Waiting for deployer').waitFor()
  expect(await mind.call('GET /chat/poll')).toEqual({ messages: [] })
  await press(page, 'Resume')
  expect((await mind.call('GET /chat/poll?wait=20')).messages).toMatchObject([{ content: 'Hold on' }])

  const seat = await mind.call('PUT /seats/left', { folder: 'shop', branch: 'fix-retry' })
  await page.getByRole('link', { name: seat.name }).click()
  await page.getByText('shop · fix-retry').waitFor()
})

test("a message's menu works by keyboard, and hands the focus back", async ({ page, mind }) => {
  await say(page, 'Ship')
  await mind.call('GET /chat/poll?wait=20')
  await page.getByText('Handed over to deployer').waitFor()
  const button = page.getByRole('button', { name: 'More actions' })
  const hasFocus = (locator) => expect.poll(() => locator.and(page.locator(':focus')).count()).toBe(1)

  await button.press('Enter')
  await expect.poll(() => page.locator('[role=menu]:focus-within').count()).toBe(1)
  await page.keyboard.press('Escape')
  await hasFocus(button)

  await button.press('Enter')
  await page.getByRole('menuitem', { name: 'Edit' }).press('Enter')
  await hasFocus(page.getByLabel('Edited text'))
})
