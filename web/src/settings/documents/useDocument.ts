import { useSessionStorage } from '@vueuse/core'
import { computed, reactive } from 'vue'
import { answer, api } from '@/api/client'
import type { Schemas } from '@/api/types'
import { useAction } from '@/api/useAction'
import { useResource } from '@/api/useResource'
import { toast } from '@/ui/toast'
import { useWorkspace } from '@/workspace/useWorkspace'

export type Document = ReturnType<typeof useDocument>

/** One of the two documents, and the unsaved changes to it, which outlast a reload. */
export function useDocument(doc: Schemas['Document']) {
  const params = { path: { doc } }
  const saved = useResource(() => answer(api.GET('/instructions/{doc}', { params })))
  const draft = useSessionStorage<string | null>(`synapse.${doc}.${useWorkspace().mainId}`, null)
  const text = computed({ get: () => draft.value ?? saved.data?.content ?? '', set: (typed) => (draft.value = typed) })

  function adopt(version: Schemas['Instructions']): void {
    saved.data = version
    draft.value = null
    toast.value = `Saved as version ${version.version}`
  }

  return reactive({
    doc,
    saved,
    text,
    isChanged: computed(() => text.value !== saved.data?.content),
    save: useAction(async () =>
      adopt(await answer(api.PUT('/instructions/{doc}', { params, body: { content: text.value } }))),
    ),
    discard: () => (draft.value = null),
    restore: async (version: number) =>
      adopt(
        await answer(
          api.POST('/instructions/{doc}/versions/{version}/restore', { params: { path: { doc, version } } }),
        ),
      ),
  })
}
