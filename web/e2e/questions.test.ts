import { expect } from 'vitest'
import { expectAccessible, press, test, visit } from './fixtures'

test('a question is settled with one tap, in the chat or where the person is needed', async ({ page, mind }) => {
  const answerTo = async ({ id }) => (await mind.call(`GET /chat/ask/${id}?wait=20`)).answer?.content
  const choice = await mind.call('POST /chat/ask', { content: 'Ship it?', options: ['Ship', '<b>Hold</b>'] })
  await press(page, '<b>Hold</b>')
  expect(await answerTo(choice)).toBe('<b>Hold</b>')
  await page.getByText('Answered by owner').waitFor()

  const dropped = await mind.call('POST /chat/ask', { content: 'Never mind?' })
  const open = await mind.call('POST /chat/ask', { content: 'Which tag?', expires_in: 3600 })
  await page.getByRole('link', { name: 'Needs you 2' }).waitFor()
  await mind.call(`DELETE /chat/ask/${dropped.id}`)
  await page.getByText('Withdrawn').waitFor()
  await expectAccessible(page)

  await page.getByRole('link', { name: 'Needs you 1' }).click()
  await page.getByText('deployer asks').waitFor()
  await page.getByLabel('Your answer').fill('v2.4.1')
  await page.keyboard.press('Enter')
  expect(await answerTo(open)).toBe('v2.4.1')
  await page.getByText('Nothing needs you').waitFor()
})

test('an approval shows all of its call, on a phone too', async ({ page, mind }) => {
  await page.setViewportSize({ width: 375, height: 740 })
  const content = `May I do this?\n\n    Bash\n    command: make ${'target '.repeat(30)}&& git push`
  const { id } = await mind.call('POST /chat/ask', { content, options: ['allow', 'deny'] })
  for (const path of ['/', '/needs-you']) {
    await visit(page, path)
    await page.getByText(path === '/' ? 'May I do this?' : 'deployer asks').waitFor()
    expect(await page.locator('pre').evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0)
  }
  await press(page, 'allow')
  expect((await mind.call(`GET /chat/ask/${id}?wait=20`)).answer.content).toBe('allow')
})
