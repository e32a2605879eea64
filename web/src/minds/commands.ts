import { quote } from '@/ui/shell'

export type Harness = 'claude' | 'codex' | 'gemini'

/** Shell lines with which a mind talks to the hub at `origin`. */
export function curlCommands(origin: string, key: string): { greet: string; poll: string } {
  const curl = (path: string): string => `curl ${quote(origin + path)} -H ${quote(`Authorization: Bearer ${key}`)}`
  return {
    greet: `${curl('/chat/reply')} -d ${quote(JSON.stringify({ content: 'Hello! I am connected.' }))}`,
    poll: curl('/chat/poll?wait=60'),
  }
}

/** Shell lines that connect a coding agent: as the mind of a key, or as a new one that a person makes. */
export function connectCommand(origin: string, harness: Harness, as: { key: string } | { email: string }): string {
  const [url, connect] = [`--url ${quote(origin)}`, `synapse-hub connect ${harness}`]
  return 'key' in as
    ? `SYNAPSE_TOKEN=${quote(as.key)} ${connect} ${url}`
    : `synapse-hub login ${quote(as.email)} ${url} &&\n${connect}`
}
