import type { HLJSApi, LanguageFn } from 'highlight.js'
import { shallowReactive } from 'vue'

/** The names that a code block may give, and their grammar. */
const GRAMMARS: [names: string, load: () => Promise<{ default: LanguageFn }>][] = [
  ['bash sh zsh shell', () => import('highlight.js/lib/languages/bash')],
  ['c h', () => import('highlight.js/lib/languages/c')],
  ['cpp c++ cc hpp', () => import('highlight.js/lib/languages/cpp')],
  ['csharp cs c#', () => import('highlight.js/lib/languages/csharp')],
  ['css', () => import('highlight.js/lib/languages/css')],
  ['diff patch', () => import('highlight.js/lib/languages/diff')],
  ['dockerfile docker', () => import('highlight.js/lib/languages/dockerfile')],
  ['go golang', () => import('highlight.js/lib/languages/go')],
  ['ini toml', () => import('highlight.js/lib/languages/ini')],
  ['java', () => import('highlight.js/lib/languages/java')],
  ['javascript js jsx mjs', () => import('highlight.js/lib/languages/javascript')],
  ['json jsonc', () => import('highlight.js/lib/languages/json')],
  ['kotlin kt', () => import('highlight.js/lib/languages/kotlin')],
  ['markdown md', () => import('highlight.js/lib/languages/markdown')],
  ['php', () => import('highlight.js/lib/languages/php')],
  ['python py', () => import('highlight.js/lib/languages/python')],
  ['ruby rb', () => import('highlight.js/lib/languages/ruby')],
  ['rust rs', () => import('highlight.js/lib/languages/rust')],
  ['sql', () => import('highlight.js/lib/languages/sql')],
  ['swift', () => import('highlight.js/lib/languages/swift')],
  ['typescript ts tsx', () => import('highlight.js/lib/languages/typescript')],
  ['xml html svg vue', () => import('highlight.js/lib/languages/xml')],
  ['yaml yml', () => import('highlight.js/lib/languages/yaml')],
]

const loaded = shallowReactive(new Map<string, HLJSApi>())

/** Escaped HTML with the code's tokens marked. The first use of a language fetches it, and is then drawn again. */
export function highlight(code: string, named: string): string | undefined {
  const [language, load] = GRAMMARS.find(([names]) => names.split(' ').includes(named.toLowerCase())) ?? []
  if (!language || !load) return undefined
  const highlighter = loaded.get(language)
  if (highlighter) return highlighter.highlight(code, { language }).value

  void Promise.all([import('highlight.js/lib/core'), load()]).then(([{ default: core }, grammar]) => {
    if (!loaded.has(language)) core.registerLanguage(language, grammar.default)
    loaded.set(language, core)
  })
  return undefined
}
