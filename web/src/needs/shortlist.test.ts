import { expect, test } from 'vitest'
import { dismiss, shortlist } from './shortlist'

const needs = (name, count, group) =>
  Array.from({ length: count }, (_, index) => ({ key: `${name} ${index}`, at: 'noon', group }))

async function listed(all) {
  let requests = 0
  const page = await shortlist(async ({ offset, limit }) => {
    requests++
    return { items: all.slice(offset, offset + limit), has_more: all.length > offset + limit }
  })
  return { ...page, requests }
}

test.each([0, 50, 51, 5000])('a list of %i with nothing dismissed takes one request', async (count) => {
  const all = needs('event', count)
  expect(await listed(all)).toEqual({ items: all.slice(0, 50), has_more: count > 50, requests: 1 })
})

test('what is dismissed makes room for what is older', async () => {
  const [webhooks, replies] = [needs('webhook', 120), needs('reply', 51)]
  for (const need of webhooks) await dismiss(need)
  expect(await listed([...webhooks, replies[0]])).toMatchObject({ items: [replies[0]], has_more: false })
  expect(await listed([...webhooks, ...replies])).toMatchObject({ items: replies.slice(0, 50), has_more: true })
})

test('a sender counts once, and is dismissed by their newest message', async () => {
  const [flood, earlier] = [needs('flood', 300, 'one'), needs('earlier', 1, 'other')]
  expect(await listed([...flood, ...earlier])).toMatchObject({ items: [flood[0], ...earlier], has_more: false })
  await dismiss(flood[0])
  expect((await listed([...flood, ...earlier])).items).toEqual(earlier)
})

test('it gives up on a flood after 1000, and says that there is more', async () => {
  const flood = needs('endless', 5000, 'one')
  expect(await listed(flood)).toEqual({ items: [flood[0]], has_more: true, requests: 6 })
})
