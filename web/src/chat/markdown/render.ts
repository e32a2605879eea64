import MarkdownIt from 'markdown-it'
import { highlight } from './highlighter'

// Without `html`, markup in the text is escaped; markdown-it itself refuses links that run scripts.
const markdown = new MarkdownIt({ html: false, linkify: true, breaks: true })
const { rules } = markdown.renderer
const { escapeHtml } = markdown.utils

// A file name such as `setup.py` is no address.
markdown.linkify.set({ fuzzyLink: false })

const linkTo = (address: unknown): string =>
  `<a href="${escapeHtml(String(address))}" target="_blank" rel="noopener noreferrer">`

rules.link_open = (tokens, index) => linkTo(tokens[index]?.attrGet('href'))

// Fetching an image would tell its host who reads the message, so it becomes a link.
rules.image = (tokens, index) =>
  `${linkTo(tokens[index]?.attrGet('src'))}${escapeHtml(tokens[index]?.content || 'image')}</a>`

// The hub's policy forbids the `style` attribute, with which markdown-it would align a column.
rules.th_open = rules.td_open = (tokens, index) =>
  `<${tokens[index]?.tag} class="${String(tokens[index]?.attrGet('style') ?? '').replace('text-align:', '')}">`

// What scrolls sideways must be within reach of the keyboard.
rules.table_open = () => '<table tabindex="0">'

const REFERENCE = /(?<![\p{L}\p{N}_/&#@])(#\d{1,15}(?![\p{L}\p{N}_])|@[\p{L}\p{N}_/-]+)/u

rules.text = (tokens, index) => {
  const { content = '', level = 0 } = tokens[index] ?? {}
  const isInLink = level > 0 && tokens.findLast(({ tag }, at) => at < index && tag === 'a')?.type === 'link_open'
  if (isInLink) return escapeHtml(content)
  return content
    .split(REFERENCE)
    .map((part, at) => (at % 2 ? reference(part) : escapeHtml(part)))
    .join('')
}

function reference(text: string): string {
  const shown = escapeHtml(text)
  return text.startsWith('#')
    ? `<a href="#/messages/${shown.slice(1)}">${shown}</a>`
    : `<span class="mention">${shown}</span>`
}

const LONGEST_HIGHLIGHTED = 20_000

rules.fence = rules.code_block = (tokens, index) => {
  const { content = '', info = '' } = tokens[index] ?? {}
  const [language] = content.length <= LONGEST_HIGHLIGHTED ? info.trim().split(/\s/) : []
  const code = (language && highlight(content, language)) || escapeHtml(content)
  return `<div class="code"><pre tabindex="0"><code>${code}</code></pre><button aria-label="Copy code"></button></div>`
}

/** HTML that is safe to put in the page, whoever wrote `text`. */
export function renderMarkdown(text: string): string {
  return markdown.render(text)
}

/** The words of `text` on one line, without its marks, for a quote. */
export function plainText(text: string): string {
  const blocks = markdown
    .parse(text, {})
    .map(
      (block) =>
        block.children?.map(({ content, type }) => (type === 'softbreak' ? ' ' : content)).join('') ?? block.content,
    )
  return blocks.join(' ').replace(/\s+/g, ' ').trim()
}
