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
