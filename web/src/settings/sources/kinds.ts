import { BellRing, CalendarClock, Cloud, GitPullRequest, Hash, Send, ShieldCheck, Webhook } from '@lucide/vue'
import type { Component } from 'vue'
import type { Schemas } from '@/api/types'
import { quote } from '@/ui/shell'

interface Kind {
  name: string
  icon: Component
  about: string
  /** For a service that people write on, and that takes answers: the token that it gives out. */
  token?: { label: string; hint: string }
  /** The service calls from the internet, so it needs a public HTTPS address. */
  isRemote?: boolean
  /** What to do in the service, and what to paste there. */
  recipe?(address: string, secret: string): { steps: string; paste: Record<string, string> }
}

export const KINDS: Record<Schemas['SourceKind'], Kind> = {
  generic: {
    name: 'Any webhook',
    icon: Webhook,
    about: 'JSON, a form or text, from anything that can send a Bearer token.',
    recipe: (address, secret) => ({
      steps: 'Post JSON, a form or text to the address, with the secret as a Bearer token.',
      paste: {
        Address: address,
        Secret: secret,
        'Try it': `curl ${quote(address)} -H ${quote(`Authorization: Bearer ${secret}`)} -d Hello`,
      },
    }),
  },
  telegram: {
    name: 'Telegram',
    icon: Send,
    about: 'What people write to a bot. Answers go back to the chat.',
    token: { label: 'Bot token', hint: '@BotFather gives you one.' },
    isRemote: true,
    recipe: (address, secret) => ({
      steps: "With the bot's token in BOT_TOKEN, run this to tell Telegram where to deliver. Then write to the bot.",
      paste: {
        Command: `curl "https://api.telegram.org/bot$BOT_TOKEN/setWebhook" \\\n  --data-urlencode ${quote(`url=${address}`)} \\\n  -d secret_token=${secret} -d 'allowed_updates=[]'`,
      },
    }),
  },
  slack: {
    name: 'Slack',
    icon: Hash,
    about: 'What people write to an app. Answers go back to the thread.',
    token: { label: 'Bot token', hint: 'It begins with xoxb-, and needs the scope chat:write.' },
    isRemote: true,
    recipe: (address) => ({
      steps: "In the app's settings, open Event Subscriptions. Subscribe to these events, and install the app again.",
      paste: { 'Request URL': address, 'Bot events': 'app_mention\nmessage.im\nmessage.channels' },
    }),
  },
  github: {
    name: 'GitHub',
    icon: GitPullRequest,
    about: 'Issues, pull requests and discussions. Answers become comments.',
    token: { label: 'Access token', hint: 'One that may write issues and pull requests.' },
    isRemote: true,
    recipe: (address, secret) => ({
      steps:
        'In the repository, open Settings > Webhooks > Add webhook. Choose the events Issues, Issue comments and Pull request review comments.',
      paste: { 'Payload URL': address, Secret: secret },
    }),
  },
  alertmanager: {
    name: 'Alertmanager',
    icon: BellRing,
    about: "A group's firing, reminders and resolution share a session.",
    recipe: (address, secret) => ({
      steps: 'Add this receiver, and name it in a route.',
      paste: {
        'alertmanager.yml': [
          'receivers:',
          '  - name: synapse',
          '    webhook_configs:',
          `      - url: ${address}`,
          '        http_config:',
          '          authorization:',
          `            credentials: ${JSON.stringify(secret)}`,
        ].join('\n'),
      },
    }),
  },
  cloudevents: {
    name: 'CloudEvents',
    icon: Cloud,
    about: 'Binary, structured or batched events over HTTP.',
    recipe: (address, secret) => ({
      steps: 'Give the sender this sink and this header.',
      paste: { Sink: address, Header: `Authorization: Bearer ${secret}` },
    }),
  },
  standard: {
    name: 'Standard Webhooks',
    icon: ShieldCheck,
    about: 'From a sender that signs with a whsec_ secret.',
    recipe: (address, secret) => ({
      steps: 'Give the sender this endpoint and this secret.',
      paste: { Endpoint: address, Secret: secret },
    }),
  },
  schedule: { name: 'Schedule', icon: CalendarClock, about: 'A request that the hub makes by the clock.' },
}

/** Where its service posts, unless the hub fetches or makes its events itself. */
export function addressOf({ path, polling, schedule }: Schemas['SourceInfo']): string | undefined {
  return polling || schedule ? undefined : location.origin + path
}
