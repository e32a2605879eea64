import vue from '@vitejs/plugin-vue'
import { env } from 'node:process'
import { VitePWA } from 'vite-plugin-pwa'
import { defineConfig } from 'vitest/config'

const hub = env.SYNAPSE_HUB_URL ?? 'http://127.0.0.1:8876'

const installable = VitePWA({
  strategies: 'injectManifest',
  srcDir: 'src',
  filename: 'sw.ts',
  injectRegister: false,
  manifest: {
    name: 'Synapse',
    short_name: 'Synapse',
    description: 'One place for you, your agents and the events that reach them.',
    theme_color: '#0f766e',
    background_color: '#ffffff',
    icons: [192, 512].flatMap((size) =>
      ['any', 'maskable'].map((purpose) => ({
        src: `icon-${size}.png`,
        sizes: `${size}x${size}`,
        type: 'image/png',
        purpose,
      })),
    ),
  },
  includeManifestIcons: false,
  // The app's own files, and nothing of the API. Every page of the app is `/` and a fragment.
  injectManifest: { globPatterns: ['**/*.{js,css,html,svg}'], rollupFormat: 'iife' },
})

export default defineConfig({
  plugins: [vue(), installable],
  resolve: { alias: { '@': '/src' } },
  // The hub's Content-Security-Policy allows no fonts as data: URLs.
  build: { assetsInlineLimit: 0, license: { fileName: 'licenses.txt' } },
  server: {
    proxy: {
      '^/(?!src/|node_modules/|assets/|@)[a-z-]+(/|\\?|$)': hub,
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
          maxWorkers: 2,
        },
      },
      {
        test: {
          name: 'bench',
          include: ['e2e/*.bench.ts'],
          testTimeout: 900_000,
          expect: { poll: { timeout: 20_000 } },
        },
      },
    ],
  },
})
