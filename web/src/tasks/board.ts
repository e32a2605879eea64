import type { Schemas } from '@/api/types'

export type Task = Schemas['TaskSummary']

export interface Lane {
  name: string
  tasks: Task[]
}

const LANES = ['Waiting', 'Ready', 'In progress', 'Done'] as const

function laneOf({ status, ready, claim }: Task): (typeof LANES)[number] {
  if (status === 'done' || status === 'cancelled') return 'Done'
  if (status === 'blocked') return 'Waiting'
  if (status === 'in_progress' || claim) return 'In progress'
  return ready ? 'Ready' : 'Waiting'
}

/** The board's columns, each with its most recently changed task first. */
export function lanes(tasks: Task[]): Lane[] {
  const recent = tasks.toSorted((one, other) => other.updated_at.localeCompare(one.updated_at))
  return LANES.map((name) => ({ name, tasks: recent.filter((task) => laneOf(task) === name) }))
}

export function isFinished(task?: Task): boolean {
  return task !== undefined && laneOf(task) === 'Done'
}

/** What a claim covers, in words. */
export function describeScope({ worktree, paths }: Schemas['Claim']): string {
  const what = paths.length && !paths.includes('') ? paths.join(', ') : 'the whole worktree'
  return worktree ? `${what} in ${worktree}` : what
}
