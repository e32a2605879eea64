import { expect, test } from 'vitest'
import { message } from '@/fixtures'
import { belongsIn } from './views'

const VIEWS = {
  main: { thread_id: 1, among: 'people' },
  traffic: { thread_id: 1, among: 'agents' },
  deployer: { thread_id: 1, with: 'deployer' },
  seat: { thread_id: 1, with: 'deployer/1' },
  channel: { thread_id: 2 },
}
const NAMES = { people: ['owner'], unseated: ['deployer', 'deployer/3', 'tester'] }
const fromOwner = { role: 'human', sender: 'owner' }

test.each([
  [{ ...fromOwner, target: null }, ['main']],
  [{ ...fromOwner, target: 'deployer' }, ['main', 'deployer']],
  [{ target: 'people' }, ['main', 'deployer']],
  [{ target: 'tester, owner' }, ['main', 'deployer']],
  [{ target: 'tester' }, ['traffic']],
  [{ sender: 'tester', target: 'all' }, ['main']],
  [{ sender: 'deployer/1' }, ['main', 'deployer', 'seat']],
  [{ sender: 'deployer/12' }, ['main', 'deployer']],
  [{ ...fromOwner, target: 'deployer/1' }, ['main', 'deployer', 'seat']],
  [{ sender: 'deployer/1', target: 'tester' }, ['traffic']],
  [{ sender: 'deployer/3' }, ['main']],
  [{ sender: 'deployer/docs' }, ['main']],
  [{ role: 'system', target: 'people' }, ['main']],
  [{ thread_id: 2, target: null }, ['channel']],
])('%j shows in %j', (fields, names) => {
  expect(Object.keys(VIEWS).filter((name) => belongsIn(VIEWS[name], message(1, fields), NAMES))).toEqual(names)
})
