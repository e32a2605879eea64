import MarkdownIt from 'markdown-it'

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

// A block that scrolls sideways must be within reach of the keyboard.
for (const name of ['fence', 'code_block']) {
  rules[name] = (tokens, index) => `<pre tabindex="0"><code>${escapeHtml(tokens[index]?.content ?? '')}</code></pre>`
}

/** HTML that is safe to put in the page, whoever wrote `text`. */
export function renderMarkdown(text: string): string {
  return markdown.render(text)
}
