// Gives the form that bin/run-bundle.cjs runs. A module behind import() has a chunk that is compiled only when it is
// asked for. All are in one file, so a running command never needs a file that a later build has removed.
import { createHash } from 'node:crypto';
import { relative, sep } from 'node:path';
import { rolldown } from 'rolldown';
import { pack } from '../bin/pack.cjs';
import { APART, OUTSIDE_COMMAND, requireApart } from './packages.js';

const EXTERNAL = new RegExp(`^(${OUTSIDE_COMMAND.join('|')}|\\.\\./dist)(/|$)`);
const APART_PREFIX = '\0apart:';

/** @type {import('rolldown').Plugin[]} */
const PLUGINS = [
  {
    // zod's messages in some sixty languages would be half of its size.
    name: 'zod-in-english',
    load: { filter: { id: /zod.v4.locales.index\.js$/ }, handler: () => "export { default as en } from './en.js';" },
  },
  {
    // Ink awaits at the top level, which only a module can do. The path is from bin/, which does the importing.
    name: 'terminal-view-apart',
    resolveId: {
      filter: { id: /^\.\/ink-view\.tsx$/ },
      handler: () => ({ id: '../dist/terminal-view.mjs', external: true }),
    },
  },
  {
    name: 'packages-apart',
    resolveId: { filter: { id: new RegExp(`^(${APART.join('|')})$`) }, handler: (name) => APART_PREFIX + name },
    load: { filter: { id: new RegExp(APART_PREFIX) }, handler: (id) => requireApart(id.slice(APART_PREFIX.length)) },
  },
];

/**
 * `inputs` are the files that went into it.
 * @param {string} entry
 */
export async function bundleInChunks(entry) {
  const build = await rolldown({
    input: { main: entry },
    platform: 'node',
    transform: { target: 'node20.19' },
    external: EXTERNAL,
    makeAbsoluteExternalsRelative: false,
    preserveEntrySignatures: false,
    plugins: PLUGINS,
    checks: { pluginTimings: false },
  });
  const { output } = await build.generate({
    format: 'cjs',
    chunkFileNames: '[name].js',
    strict: true,
    comments: false,
  });
  await build.close();
  const chunks = output.filter((file) => file.type === 'chunk');
  const parts = new Map(chunks.map(({ fileName, code }) => [`./${fileName}`, asFunction(code)]));
  const version = createHash('sha256')
    .update(Buffer.concat([...parts.values()]))
    .digest('hex')
    .slice(0, 16);
  const inputs = chunks.flatMap(({ moduleIds }) => moduleIds).filter((id) => !id.startsWith('\0'));
  return { bytes: pack(version, parts), inputs: inputs.map((id) => relative('.', id).replaceAll(sep, '/')) };
}

/** @param {string} code */
function asFunction(code) {
  const body = code.replace(/(?<![\w$.'"`])import\((?="[^"]+"\))/g, 'importPackage(');
  return Buffer.from(`(function (require, module, exports, __filename, importPackage) {${body}\n});\n`);
}
