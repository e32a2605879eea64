import { formatRelative } from '@/ui/format'
import type { Agent } from '@/workspace/useRoster'

export function describeContact({ status, last_seen_at }: Agent, now: Date): string {
  if (status === 'online') return 'Online'
  if (!last_seen_at) return 'Not heard from yet'
  return `${status === 'idle' ? 'Idle' : 'Offline'} · last heard from ${formatRelative(last_seen_at, now)}`
}
