import { fileURLToPath } from 'node:url';
import tailwindcss from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

export default defineConfig({
  root: fileURLToPath(new URL('.', import.meta.url)),
  // Relative, so that the app also works under a proxy's path prefix.
  base: './',
  plugins: [react(), tailwindcss()],
  logLevel: 'warn',
  build: {
    outDir: '../../../dist/web',
    emptyOutDir: true,
    // The content security policy allows no inline fonts.
    assetsInlineLimit: 0,
    // Vega is one large chunk, loaded only when a chart is drawn.
    chunkSizeWarningLimit: 1000,
    reportCompressedSize: false,
    license: { fileName: 'licenses.md' },
  },
});
