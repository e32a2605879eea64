/** What to tell the person about something that was thrown. */
export function explain(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown)
}
