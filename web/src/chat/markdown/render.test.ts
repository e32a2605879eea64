import { expect, test } from 'vitest'
import { plainText, renderMarkdown } from './render'

test('Markdown is drawn, and a line break is kept', () => {
  expect(renderMarkdown('**bold**\n`code`')).toBe('<p><strong>bold</strong><br>\n<code>code</code></p>\n')
})

test.each([
  '<img src=x onerror=alert(1)>',
  '<script>alert(1)</script>',
  '```"><img src=x>\n</code></pre><img src=x>\n```',
  '![<img src=x>](https://example.org/a.png)',
])('markup stays text: %j', (text) => {
  expect(renderMarkdown(text)).toMatch(/&lt;(img|script)/)
  expect(renderMarkdown(text)).not.toMatch(/<(img|script)/)
})

test.each(['[a](javascript:alert(1))', '[a](JaVaScRiPt&#58;alert(1))', '[a](data:text/html,hi)', 'see setup.py'])(
  'no link comes of %j',
  (text) => expect(renderMarkdown(text)).not.toContain('<a'),
)

test('an image is a link, and is not fetched', () => {
  expect(renderMarkdown('![chart](https://example.org/a.png)')).toBe(
    '<p><a href="https://example.org/a.png" target="_blank" rel="noopener noreferrer">chart</a></p>\n',
  )
})

test('a number links to its message, but not in code, in a link or in a word', () => {
  expect(renderMarkdown('see #12.')).toContain('<a href="#/messages/12">#12</a>.')
  for (const text of ['`#12`', '[#12](https://example.org)', 'repo#12', '#12ab'])
    expect(renderMarkdown(text)).not.toContain('#/messages')
})

test('code is highlighted once the highlighter has come, and stays text', async () => {
  const block = '```html\n<script>alert(1)</script>\n```'
  await expect.poll(() => renderMarkdown(block), { timeout: 20_000 }).toContain('hljs-name')
  expect(renderMarkdown(block)).not.toContain('<script')
})

test('a quote has the words without their marks', () => {
  expect(plainText('# Done\nIt is **out**,\n[here](https://example.org).\n```sh\nmake\n```')).toBe(
    'Done It is out, here. make',
  )
})
