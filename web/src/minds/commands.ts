const quote = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`

/** Shell lines with which a mind talks to the hub at `origin`. */
export function curlCommands(origin: string, key: string): { greet: string; poll: string } {
  const curl = (path: string): string => `curl ${quote(origin + path)} -H ${quote(`Authorization: Bearer ${key}`)}`
  return {
    greet: `${curl('/chat/reply')} -d ${quote(JSON.stringify({ content: 'Hello! I am connected.' }))}`,
    poll: curl('/chat/poll?wait=60'),
  }
}
