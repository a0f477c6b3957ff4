// Bundles the Node side into dist/. Splitting keeps each command's start-up to the code that it uses.
import { mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'esbuild';

/** A server that is still running may yet load a chunk of the build that it started with. */
const KEEP_OLD_CHUNKS_MS = 24 * 3600 * 1000;
const CHUNK = /-[A-Z\d]{8}\.js$/;

/** @satisfies {import('esbuild').BuildOptions} */
const shared = {
  outdir: 'dist',
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  logLevel: 'warning',
  write: false,
  // One file loads several times faster than a package's hundreds. These hold native code or files of their own,
  // or are too large and too rarely loaded to be worth it.
  external: ['@duckdb/node-bindings', '@resvg/resvg-js', 'libsql', 'open', 'vega', 'vega-lite'],
};

const builds = await Promise.all([
  build({
    ...shared,
    entryPoints: { 'engine-process': 'src/data/engine/engine-process.ts' },
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
  }),
  build({
    ...shared,
    entryPoints: { cli: 'src/faces/cli/main.ts' },
    format: 'esm',
    splitting: true,
    // Bundled CommonJS packages require Node's own modules.
    banner: {
      js: "import { createRequire as __require_ } from 'node:module'; const require = __require_(import.meta.url);",
    },
  }),
]).catch((error) => {
  // esbuild has already printed the errors that it found in the source.
  if (!error.errors) throw error;
  process.exit(1);
});

// Whole files, and entry points last, so that a command which starts meanwhile finds one complete build.
const files = builds.flatMap(({ outputFiles }) => outputFiles);
mkdirSync('dist', { recursive: true });
for (const { path, contents } of files.sort((a, b) => Number(CHUNK.test(b.path)) - Number(CHUNK.test(a.path)))) {
  writeFileSync(`${path}.${process.pid}`, contents);
  renameSync(`${path}.${process.pid}`, path);
}

const current = new Set(files.map(({ path }) => basename(path)));
for (const name of readdirSync('dist').filter((name) => CHUNK.test(name) && !current.has(name))) {
  const built = statSync(join('dist', name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (Date.now() - built > KEEP_OLD_CHUNKS_MS) rmSync(join('dist', name), { force: true });
}
