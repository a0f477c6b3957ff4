// Bundles the Node side into dist/. Splitting keeps each command's start-up to the code that it uses.
import { build } from 'esbuild';

await build({
  entryPoints: { cli: 'src/faces/cli/main.ts' },
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  packages: 'external',
  logLevel: 'warning',
});
