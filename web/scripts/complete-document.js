// The hub's OpenAPI document leaves out path parameters and most request bodies, and spells keywords as Rust does.

const snakeCase = (word) => word.replace(/\B[A-Z]/g, '_$&').toLowerCase()
const ANY_BODY = { content: { 'application/json': { schema: { type: 'object', additionalProperties: true } } } }

/** Parses the document, and makes it say what the hub does. What is right already stays. */
export function completeDocument(text) {
  const document = JSON.parse(text, (key, value) => (key === 'enum' ? value.map(snakeCase) : value))
  for (const [path, operations] of Object.entries(document.paths)) {
    for (const [method, operation] of Object.entries(operations)) {
      for (const [, name] of path.matchAll(/{(\w+)}/g)) {
        if (operation.parameters?.some((given) => given.name === name)) continue
        operation.parameters ??= []
        operation.parameters.push({ name, in: 'path', required: true, schema: { type: ['string', 'integer'] } })
      }
      if (['post', 'put', 'patch'].includes(method)) operation.requestBody ??= ANY_BODY
    }
  }
  return document
}
