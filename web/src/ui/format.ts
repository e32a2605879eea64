const clock = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' })
const calendar = new Intl.DateTimeFormat(undefined, { dateStyle: 'full' })
const moment = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' })

type Time = string | number

export const formatClock = (time: Time): string => clock.format(new Date(time))
export const formatMoment = (time: Time): string => moment.format(new Date(time))

export function isSameDay(one: Time | Date, other: Time | Date): boolean {
  return new Date(one).toDateString() === new Date(other).toDateString()
}

export function formatDay(time: Time, now: Date): string {
  if (isSameDay(time, now)) return 'Today'
  if (isSameDay(time, new Date(now).setDate(now.getDate() - 1))) return 'Yesterday'
  return calendar.format(new Date(time))
}

export function formatSize(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`
  return bytes < 1024 ** 2 ? `${Math.round(bytes / 1024)} KiB` : `${(bytes / 1024 ** 2).toFixed(1)} MiB`
}

export const formatCount = (count: number): string => count.toLocaleString('en')
export const counted = (count: number, noun: string): string => `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`

/** A keyword of the API, such as `in_progress`, as a label. */
export const formatKeyword = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1).replaceAll('_', ' ')

const relative = new Intl.RelativeTimeFormat('en')

export function formatRelative(time: Time, now: Date): string {
  const minutes = Math.round((new Date(time).getTime() - now.getTime()) / 60_000)
  const hours = Math.round(minutes / 60)
  if (!minutes) return new Date(time).getTime() - now.getTime() > 10_000 ? 'in a moment' : 'just now'
  if (Math.abs(minutes) < 60) return relative.format(minutes, 'minute')
  return Math.abs(hours) < 24 ? relative.format(hours, 'hour') : relative.format(Math.round(hours / 24), 'day')
}
