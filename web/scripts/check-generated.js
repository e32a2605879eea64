// Fails if the API's types or the built app differ from what their sources give now.

import { execFileSync, spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import process from 'node:process'
import { build } from 'vite'

function compare(kept, fresh, remedy) {
  if (spawnSync('diff', ['-rq', kept, fresh], { stdio: 'inherit' }).status === 0) return
  process.stderr.write(`${kept} is stale: run \`${remedy}\` and commit the result.\n`)
  process.exitCode = 1
}

const scratch = mkdtempSync(join(tmpdir(), 'synapse-web-'))
try {
  const types = join(scratch, 'schema.d.ts')
  execFileSync(process.execPath, ['scripts/api-types.js', types], { stdio: 'inherit' })
  compare('src/api/schema.d.ts', types, 'npm run generate')

  const outDir = join(scratch, 'dist')
  await build({ logLevel: 'warn', build: { outDir, emptyOutDir: true } })
  compare('dist', outDir, 'npm run build')
} finally {
  rmSync(scratch, { recursive: true })
}
