import { expect, test } from 'vitest'
import { message } from '@/fixtures'
import { belongsIn } from './views'

const VIEWS = {
  main: { thread_id: 1, among: 'people' },
  traffic: { thread_id: 1, among: 'agents' },
  deployer: { thread_id: 1, with: 'deployer' },
  channel: { thread_id: 2 },
}
const fromOwner = { role: 'human', sender: 'owner' }

test.each([
  [{ ...fromOwner, target: null }, ['main']],
  [{ ...fromOwner, target: 'deployer' }, ['main', 'deployer']],
  [{ target: 'people' }, ['main', 'deployer']],
  [{ target: 'tester, owner' }, ['main', 'deployer']],
  [{ target: 'tester' }, ['traffic']],
  [{ sender: 'tester', target: 'all' }, ['main']],
  [{ role: 'system', target: 'people' }, ['main']],
  [{ thread_id: 2, target: null }, ['channel']],
])('%j shows in %j', (fields, names) => {
  expect(Object.keys(VIEWS).filter((name) => belongsIn(VIEWS[name], message(1, fields), ['owner']))).toEqual(names)
})
