import createClient from 'openapi-fetch'
import { Unreachable } from './failure'
import type { paths } from './schema'
import { noteRefusal, token } from './token'
import type { Problem } from './types'

/** The hub's HTTP API. A call that fails throws an error whose message is fit to show. */
export const api = createClient<paths>()

api.use({
  onRequest({ request }) {
    if (token.value) request.headers.set('Authorization', `Bearer ${token.value}`)
  },
  async onResponse({ request, response }) {
    if (response.ok) return
    if (response.status === 401) noteRefusal(request.headers.get('Authorization'))
    throw await refusal(response)
  },
  onError: ({ error }) => new Unreachable(undefined, { cause: error }),
})

async function refusal(response: Response): Promise<Error> {
  // A proxy in front of the hub has error pages of its own.
  if (!response.headers.get('Content-Type')?.includes('problem+json'))
    return response.status >= 500 ? new Unreachable() : new Error(`The hub answered ${response.status}.`)
  const { detail }: Problem = await response.json()
  return new Error(detail.charAt(0).toUpperCase() + detail.slice(1))
}

/** The body of a call. It is always there, since a refusal has thrown. */
export async function answer<T>(call: Promise<{ data?: T }>): Promise<T> {
  return (await call).data as T
}
