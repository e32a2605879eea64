import { BOT, writeToBot } from './outside'

const ROUTING = `Events about one order are one conversation.

\`\`\`route
source = "shop"
session_key = "order:{{ payload.order }}"
profile = "support"
request = "Order {{ payload.order }}: {{ payload.note }}"
\`\`\`
`

const FINDING = `Found it: the retry ignored the idempotency key, so a slow gateway **charged twice**.

\`\`\`rust
let charge = gateway
    .charge(order.total)
    .idempotency_key(order.id) // the same on every attempt
    .retry(3)?;
\`\`\``

/** Fills a workspace with a morning's work, and returns the paths of the pages that this makes. */
export async function setScene({ hub, owner, makeMind, model, outside }) {
  const [deployer, reviewer, support] = [
    await makeMind('deployer'),
    await makeMind('reviewer'),
    await makeMind('support'),
  ]
  await makeMind('nightly')
  await owner('POST /bus-tokens')
  await owner('POST /invitations')

  const bot = await owner('POST /sources', { ...BOT, profile: 'support', allow_senders: ['501'] })
  await writeToBot(hub, bot, { id: 501, first_name: 'Customer' }, 'Do you ship to Norway?')
  await writeToBot(hub, bot, { id: 502, first_name: 'Visitor' }, 'Hello, is this the shop?')
  outside.refusal = 'Forbidden: bot was blocked by the user'
  const [asked] = (await support.call('GET /chat/poll?wait=20')).messages
  await support.call('POST /chat/reply', { content: 'We do, within four days.', reply_to_id: asked.id })
  const schedule = { cron: '0 9 1 1 *', text: 'Sum up the year' }
  await owner('POST /sources', { name: 'review', kind: 'schedule', schedule })

  const source = await owner('POST /sources', { name: 'shop', kind: 'generic' })
  await owner('PUT /instructions/reaction', { content: 'Answer briefly.\nNever promise a refund.\n' })
  await owner('PUT /instructions/reaction', {
    content: "Answer briefly, in the sender's language.\nNever promise a refund.\n",
  })
  await owner('PUT /instructions/routing', { content: ROUTING })
  let session
  for (const [order, note, content] of [
    [1038, 'Can I change the address?', 'Yes, until it is packed.'],
    [1041, 'I was charged twice', 'I see both charges, and have passed this on to the team.'],
    [1041, 'Any news?', 'The second charge was reversed a minute ago.'],
  ]) {
    await hub.caller(source.secret)(`POST ${source.path}`, { order, note })
    const [record] = (await support.call('GET /chat/poll?wait=20')).messages
    session = (await support.call('POST /chat/reply', { content, reply_to_id: record.id })).thread_id
  }

  await owner('PUT /profiles/planner', {
    model: 'default',
    prompt: 'You plan releases.',
    description: 'Releases and reminders.',
    tools: ['recall'],
  })
  const run = await owner('POST /sessions', { profile: 'planner', content: 'Remind me to check staging in an hour.' })
  await model.next().then((call) => call.useTool('recall', { in_seconds: 3600, note: 'Check staging' }))
  await model.next().then((call) => call.answer('I will remind you in an hour.'))
  await owner('POST /chat/send', { thread_id: run.id, content: 'And what is left for 2.4.1?' })
  await model.next().then((call) => call.refuse('The account is out of credit.'))

  for (const [task_id, title, depends_on] of [
    ['reproduce', 'Reproduce the double charge'],
    ['fix-retry', 'Keep the idempotency key across retries', ['reproduce']],
    ['changelog', 'Write the release notes'],
    ['release', 'Release 2.4.1', ['fix-retry', 'changelog']],
  ])
    await owner('POST /tasks', { task_id, title, depends_on, description: 'See the report on order **1041**.' })
  await reviewer.call('POST /tasks/reproduce/claim', { paths: ['tests/checkout'] })
  await reviewer.call('POST /tasks/reproduce/release', {
    evidence: ['The new test fails on main'],
    changed_files: ['tests/checkout/retry.rs'],
  })
  await reviewer.call('PATCH /tasks/reproduce', { status: 'done' })
  await deployer.call('POST /tasks/fix-retry/claim', { paths: ['src/checkout', 'src/gateway.rs'] })

  const send = await hub.join(reviewer)
  send({ type: 'channel_create', channel: 'release' })
  send({ type: 'chat', channel: 'release', payload: 'The branch for 2.4.1 is open.' })

  await owner('POST /chat/send', {
    content: 'A customer was charged twice this morning. @deployer can you look?',
    target: 'deployer',
  })
  await deployer.call('GET /chat/poll')
  const finding = await deployer.call('POST /chat/reply', { content: FINDING })
  await deployer.call('POST /chat/reply', {
    content: 'The fix is on `fix-retry`. Can you review it?',
    target: 'reviewer',
  })
  await reviewer.call('POST /chat/reply', { content: 'Reading it now.', target: 'deployer' })
  await reviewer.call('POST /chat/reply', {
    content: `I checked the fix in #${finding.id}. All 212 tests pass, and the new one fails without it.`,
  })
  await owner('POST /chat/send', { content: 'Good. Ship it once staging is green.', reply_to_id: finding.id })
  await deployer.call('GET /chat/poll')

  await deployer.call('PUT /seats/main', { harness: 'claude', folder: 'shop', branch: 'fix-retry' })
  await deployer.call('POST /chat/ask', {
    content: 'Staging is green. Release 2.4.1 to production?',
    options: ['Release', 'Not yet'],
  })

  await owner('POST /webhooks', { url: `${outside.url}/receiver`, topics: ['tasks'] })
  await owner('POST /me/notifiers', { kind: 'telegram', source: 'bot', user_id: 501 })

  const { threads } = await owner('GET /chat/threads?kind=channel')
  return {
    agent: '/agents/deployer',
    channel: `/threads/${threads[0].id}`,
    session: `/threads/${session}`,
    outward: `/threads/${asked.thread_id}`,
    run: `/threads/${run.id}`,
    task: '/tasks/reproduce',
  }
}
