import { reactive } from 'vue'
import { explain } from './failure'

export interface Action {
  busy: boolean
  error?: string
  run(): Promise<void>
}

/** Something that the person asks for: it runs once at a time, and keeps its failure for showing. */
export function useAction(work: () => Promise<unknown>): Action {
  const action = reactive<Action>({ busy: false, run })

  async function run(): Promise<void> {
    if (action.busy) return
    action.busy = true
    action.error = undefined
    try {
      await work()
    } catch (thrown) {
      action.error = explain(thrown)
    } finally {
      action.busy = false
    }
  }

  return action
}
