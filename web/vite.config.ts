import react from '@vitejs/plugin-react';
import { defineConfig } from 'vitest/config';
import { icons } from './build/icons.ts';

export default defineConfig({
  // The server puts its path prefix in the page, and the files find each other.
  base: './',
  plugins: [react(), icons()],
  build: {
    outDir: process.env.WEIR_WEB_OUT ?? 'dist',
    emptyOutDir: true,
    // The oldest browsers with light-dark(), on which the themes rest.
    target: ['chrome123', 'firefox120', 'safari17.5'],
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    rolldownOptions: {
      output: {
        // Libraries change rarely, so apart they stay cached, and are stored once in git.
        codeSplitting: {
          groups: [
            { name: 'react', test: /node_modules\/(react|react-dom|scheduler|use-sync-external-store|zustand|wouter|@tanstack)\//, priority: 2 },
            { name: 'radix', test: /node_modules\/@radix-ui\//, priority: 1 },
            { name: 'xyflow', test: /node_modules\/@(xyflow|dagrejs)\// },
            { name: 'codemirror', test: /node_modules\/@codemirror\// },
            { name: 'markdown', test: /node_modules\/markdown-to-jsx\// },
          ],
        },
      },
    },
  },
  server: { proxy: { '/api': process.env.WEIR_URL ?? 'http://127.0.0.1:8080' } },
  test: { include: ['src/**/*.test.{ts,tsx}'] },
});
