const OFFERED = 8

export interface Completion {
  /** Where the text after the `@` begins. */
  start: number
  names: string[]
}

/** The names that could finish an `@` at the end of `typed`. Those that begin that way come first. */
export function complete(typed: string, names: string[]): Completion | undefined {
  const begun = /(?:^|[\s(])@([^\s@]{0,64})$/.exec(typed.slice(-66))?.[1]
  if (begun === undefined) return undefined
  const place = (name: string): number => name.toLowerCase().indexOf(begun.toLowerCase())
  const found = names.filter((name) => place(name) >= 0).sort((one, other) => place(one) - place(other))
  return found.length ? { start: typed.length - begun.length, names: found.slice(0, OFFERED) } : undefined
}
