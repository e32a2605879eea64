import { answer, api } from '@/api/client'
import type { Attachment, Message } from '@/api/types'
import type { Unsent } from './useOutbox'
import type { ReadHistory } from './useTimeline'

export const readHistory: ReadHistory = (query) => answer(api.GET('/chat/history', { params: { query } }))

export function sendMessage({ key, threadId, content, files }: Unsent): Promise<Message> {
  const body = { content, thread_id: threadId }
  const headers = { 'Idempotency-Key': key }
  if (!files.length) return answer(api.POST('/chat/send', { body, headers }))

  const form = new FormData()
  form.append('thread_id', String(threadId))
  // As a plain field, its line breaks would become CRLF.
  form.append('content', new Blob([content]))
  for (const file of files) form.append('file', file)
  return answer(api.POST('/chat/send', { body, headers, bodySerializer: () => form }))
}

/** A file needs the Bearer header, so no link or image can point at it. */
export async function readFile({ id }: Attachment): Promise<Blob> {
  const { response } = await api.GET('/chat/file/{file_id}', { params: { path: { file_id: id } }, parseAs: 'stream' })
  return response.blob()
}
