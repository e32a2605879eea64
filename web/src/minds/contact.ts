import { formatKeyword, formatRelative } from '@/ui/format'
import type { Agent } from '@/workspace/useRoster'

export function describeContact({ status, last_seen_at, seat, isPaused }: Agent, now: Date): string {
  const state = isPaused ? 'Paused' : formatKeyword(seat?.state ?? status)
  const contact = last_seen_at
    ? `last heard from ${formatRelative(last_seen_at, now)}`
    : status === 'offline' && 'not heard from yet'
  return [state, seat?.harness, seat?.folder, seat?.branch, contact].filter(Boolean).join(' · ')
}
