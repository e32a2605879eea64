import { answer, api } from '@/api/client'
import type { Attachment, Message } from '@/api/types'
import type { Unsent } from './useOutbox'

export function sendMessage({ key, view, content, replyToId, files }: Unsent): Promise<Message> {
  const address = { thread_id: view.thread_id, target: view.with, reply_to_id: replyToId }
  const body = { ...address, content }
  const headers = { 'Idempotency-Key': key }
  if (!files.length) return answer(api.POST('/chat/send', { body, headers }))

  const form = new FormData()
  for (const [name, value] of Object.entries(address)) if (value !== undefined) form.append(name, String(value))
  // As a plain field, its line breaks would become CRLF.
  form.append('content', new Blob([content]))
  for (const file of files) form.append('file', file)
  return answer(api.POST('/chat/send', { body, headers, bodySerializer: () => form }))
}

export function readBacklog(thread_id?: number) {
  return answer(api.GET('/chat/unread/messages', { params: { query: { thread_id } } }))
}

/** A file needs the Bearer header, so no link or image can point at it. */
export async function readFile({ id }: Attachment): Promise<Blob> {
  const { response } = await api.GET('/chat/file/{file_id}', { params: { path: { file_id: id } }, parseAs: 'stream' })
  return response.blob()
}
