/** What to tell the person about something that was thrown. */
export function explain(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown)
}

/** No answer came, so the request may be worth repeating as it is. */
export class Unreachable extends Error {
  override message = 'The hub cannot be reached.'
}
