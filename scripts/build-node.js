// Bundles the command, the engine's process, the workers and the terminal chat's view into dist/.
import { build } from 'esbuild';
import { glob } from 'tinyglobby';
import { bundleInChunks } from './bundle-in-chunks.js';
import { OUTSIDE_COMMAND, packagesApart, REQUIRE_IN_MODULE } from './packages.js';
import { publishFile } from './publish-file.js';
import { warmCaches } from './warm-caches.js';
import { packagesHolding, packagesIn, writeLicences } from './write-licences.js';

/**
 * Ink is used only where there is a terminal, so CI=1 must not stop it drawing. Its link to React's tools is left out.
 * @type {import('esbuild').Plugin}
 */
const inkOnTerminal = {
  name: 'ink-on-terminal',
  setup({ onLoad }) {
    onLoad({ filter: /is-in-ci.index\.js$|ink.build.devtools\.js$/ }, () => ({ contents: 'export default false;' }));
  },
};

function bundleTerminalView() {
  return build({
    entryPoints: ['src/faces/terminal/ink-view.tsx'],
    outfile: 'dist/terminal-view.mjs',
    bundle: true,
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    define: { 'process.env.NODE_ENV': '"production"' },
    banner: { js: REQUIRE_IN_MODULE },
    plugins: [inkOnTerminal],
    minify: true,
    write: false,
    metafile: true,
  });
}

const [engine, command, view] = await Promise.all([
  bundleInChunks('src/data/engine/engine-process.ts'),
  bundleInChunks('src/faces/cli/main.ts'),
  bundleTerminalView(),
]);
publishFile('dist/engine-process.cjs', engine.bytes);
publishFile('dist/cli.cjs', command.bytes);
const workers = await build({
  entryPoints: await glob('src/**/*.worker.ts'),
  entryNames: '[name]',
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  external: OUTSIDE_COMMAND,
  plugins: [packagesApart],
  write: false,
  metafile: true,
});
for (const { path, text } of [...workers.outputFiles, ...view.outputFiles]) publishFile(path, text);
writeLicences('command', [
  ...packagesHolding([...engine.inputs, ...command.inputs]),
  ...packagesIn(view.metafile, workers.metafile),
]);
await warmCaches();
