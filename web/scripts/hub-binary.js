import { resolve } from 'node:path'
import { env } from 'node:process'

export const hubBinary = env.SYNAPSE_HUB ?? resolve(import.meta.dirname, '../../target/debug/synapse-hub')
