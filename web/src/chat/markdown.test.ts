import { expect, test } from 'vitest'
import { renderMarkdown } from './markdown'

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
