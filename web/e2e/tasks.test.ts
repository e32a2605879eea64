import { expect } from 'vitest'
import { press, test, visit } from './fixtures'

test('a task goes from the form, over a claim, to its receipt, and frees the one that waits for it', async ({
  page,
  mind,
}) => {
  await visit(page, '/tasks')
  for (const [Title, Id, dependency] of [
    ['Build it', 'shop/build', ''],
    ['Ship it', 'ship', 'shop/build'],
  ]) {
    await press(page, 'New task')
    for (const [label, text] of Object.entries({ Title, Id, 'Depends on': dependency }))
      await page.getByLabel(label, { exact: true }).fill(text)
    await press(page, 'Add task')
    await page.getByRole('link', { name: Title }).waitFor()
  }
  const lane = (name) => page.getByRole('region', { name })
  await lane('Waiting').getByText('After shop/build').waitFor()

  await mind.call('POST /tasks/shop%2Fbuild/claim', { paths: ['src/cart'] })
  await lane('Who holds what').getByText('src/cart · lease ends in 1 hour').waitFor()
  await lane('In progress').getByText('Build it').click()
  await mind.call('POST /tasks/shop%2Fbuild/release', { evidence: ['41 tests pass'] })
  await lane('Release receipts').getByText('41 tests pass').waitFor()

  await page.getByLabel('Note', { exact: true }).fill('Well done')
  await press(page, 'Add')
  await page.getByLabel('Status').selectOption('Done')
  await page.getByRole('link', { name: 'Tasks' }).click()
  await lane('Ready').getByText('Ship it').waitFor()
  expect((await mind.call('GET /tasks/shop%2Fbuild')).notes).toContainEqual(
    expect.objectContaining({ text: 'Well done' }),
  )
})
