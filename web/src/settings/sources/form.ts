import type { Schemas } from '@/api/types'
import { KINDS } from './kinds'

/** The fields of every kind, so that what was typed outlasts a change of kind. */
export function formOf(source?: Schemas['SourceInfo']) {
  return {
    name: source?.name ?? '',
    kind: source?.kind ?? 'generic',
    profile: source?.profile ?? null,
    on_busy: source?.on_busy ?? null,
    debounce_seconds: source?.debounce_seconds ?? ('' as number | ''),
    secret: '',
    reply_token: '',
    allow_senders: source?.allow_senders.join(', ') ?? '',
    polling: source?.polling ?? true,
    mentions_only: source?.mentions_only ?? false,
    schedule: { cron: '', text: '', time_zone: Intl.DateTimeFormat().resolvedOptions().timeZone, ...source?.schedule },
  }
}

type Form = ReturnType<typeof formOf>

/** The fields that the form's kind has, as the hub takes them. */
function settingsOf(form: Form): Schemas['SourcePatch'] {
  const { kind, profile, on_busy, debounce_seconds, polling, mentions_only, schedule } = form
  return {
    profile,
    on_busy,
    debounce_seconds: debounce_seconds === '' ? undefined : debounce_seconds,
    ...(kind === 'schedule' ? { schedule } : { secret: form.secret.trim() || undefined }),
    ...(KINDS[kind].token && {
      reply_token: form.reply_token.trim() || undefined,
      allow_senders: form.allow_senders.split(/[\s,;]+/).filter(Boolean),
    }),
    ...(kind === 'telegram' && { polling, mentions_only }),
    ...(kind === 'slack' && { mentions_only }),
  }
}

/** For a source that exists, only what differs: someone may have allowed a sender since it was read. */
export function changesIn(form: Form, source?: Schemas['SourceInfo']): Schemas['SourcePatch'] {
  const before: Record<string, unknown> = source ? settingsOf(formOf(source)) : {}
  return Object.fromEntries(
    Object.entries(settingsOf(form)).filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(before[name])),
  )
}
