import vue from '@vitejs/plugin-vue'
import { env } from 'node:process'
import { defineConfig } from 'vitest/config'

const hub = env.SYNAPSE_HUB_URL ?? 'http://127.0.0.1:8876'

export default defineConfig({
  plugins: [vue()],
  resolve: { alias: { '@': '/src' } },
  // The hub's Content-Security-Policy allows no fonts as data: URLs.
  build: { assetsInlineLimit: 0, license: { fileName: 'licenses.txt' } },
  server: {
    proxy: {
      '^/(register|login|me|minds|chat|sessions|events)\\b': hub,
      // The hub refuses an upgrade from another origin.
      '^/\\?bus$': { target: hub, ws: true, changeOrigin: true, rewriteWsOrigin: true },
    },
  },
  test: {
    projects: [
      { extends: true, test: { name: 'unit', include: ['src/**/*.test.ts'] } },
      {
        test: {
          name: 'e2e',
          include: ['e2e/*.test.ts'],
          expect: { poll: { timeout: 20_000 } },
          testTimeout: 60_000,
          fileParallelism: false,
        },
      },
    ],
  },
})
