import { createDecipheriv, createECDH, hkdfSync, randomBytes } from 'node:crypto'
import { expect } from 'vitest'
import { expectAccessible, press, test, visit } from './fixtures'
import { BOT } from './outside'

/** Gives the page a subscription that leads to `endpoint`, and returns what decrypts its pushes (RFC 8291). */
async function stubSubscription(page, endpoint) {
  const [pair, auth] = [createECDH('prime256v1'), randomBytes(16)]
  const keys = { p256dh: pair.generateKeys('base64url'), auth: auth.toString('base64url') }
  await page.evaluate(
    ({ endpoint, keys }) => {
      let current = null
      const made = { endpoint, toJSON: () => ({ endpoint, keys }), unsubscribe: async () => (current = null) }
      PushManager.prototype.subscribe = async () => (current = made)
      PushManager.prototype.getSubscription = async () => current
    },
    { endpoint, keys },
  )
  return (body) => {
    const [salt, sender, sealed] = [body.subarray(0, 16), body.subarray(21, 86), body.subarray(86)]
    const info = Buffer.concat([Buffer.from('WebPush: info\0'), pair.getPublicKey(), sender])
    const secret = hkdfSync('sha256', pair.computeSecret(sender), auth, info, 32)
    const derive = (what, bytes) => Buffer.from(hkdfSync('sha256', secret, salt, `Content-Encoding: ${what}\0`, bytes))
    const plain = createDecipheriv('aes-128-gcm', derive('aes128gcm', 16), derive('nonce', 12)).update(
      sealed.subarray(0, -16),
    )
    return plain.subarray(0, plain.lastIndexOf(2)).toString()
  }
}

test('a question is pushed to this browser, and a click opens it; signing out ends the subscription', async ({
  page,
  mind,
  outside,
}) => {
  await page.context().grantPermissions(['notifications'])
  const decrypt = await stubSubscription(page, `${outside.url}/push`)
  await visit(page, '/settings/notifications')
  await press(page, 'Turn on')
  await page.getByText('On, also while').waitFor()

  await mind.call('POST /chat/ask', { content: 'Deploy?', options: ['Yes', 'No'] })
  const data = decrypt((await outside.next('/push')).body)
  const [worker] = page.context().serviceWorkers()
  await worker.evaluate(async (data) => {
    // No test can reach the desktop's tray, so the notification is caught on its way there.
    const shown = new Promise((resolve) => {
      self.registration.showNotification = async (title, options) => resolve({ title, ...options })
    })
    const dispatch = (type, fields) =>
      self.dispatchEvent(Object.assign(new Event(type), { waitUntil: (work) => work.catch(() => {}), ...fields }))
    dispatch('push', { data: { json: () => JSON.parse(data) } })
    self.notification = await shown
    dispatch('notificationclick', { notification: { ...self.notification, close() {} } })
  }, data)
  expect(await worker.evaluate('self.notification')).toMatchObject({
    title: 'deployer asks',
    body: expect.stringContaining('Deploy?'),
  })
  await page.getByRole('log').getByText('Deploy?').waitFor()

  await visit(page, '/settings/account')
  await press(page, 'Sign out')
  await expect.poll(() => page.evaluate('PushManager.prototype.getSubscription()')).toBe(null)
})

test('ntfy and Telegram are added, tested and removed, and a test that is refused says why', async ({
  page,
  owner,
  outside,
}) => {
  await owner('POST /sources', BOT)
  await visit(page, '/settings/notifications')
  await press(page, 'Add ntfy')
  await page.getByLabel('Address of the topic').fill(`${outside.url}/topic`)
  await press(page, 'Add')
  await press(page, 'Test')
  await page.getByText('Test sent').waitFor()
  expect(outside.requests).toHaveLength(1)
  await press(page, 'Remove')
  await page.getByText('Nowhere else yet').waitFor()

  await press(page, 'Add Telegram')
  await page.getByLabel('Your user id').fill(' 501 ')
  await expectAccessible(page)
  await press(page, 'Add')
  await page.getByText('user 501, through bot').waitFor()
  outside.refusal = 'Forbidden: bot was blocked by the user'
  await press(page, 'Test')
  expect(await page.getByRole('alert').innerText()).toContain('blocked by the user')
})
