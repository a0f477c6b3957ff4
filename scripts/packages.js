// How each package reaches users. What package.json installs with Askwell is loaded from node_modules; the rest is bundled.
import { readFileSync } from 'node:fs';

const manifest = JSON.parse(readFileSync('package.json', 'utf8'));

/** These hold native code or files of their own, are optional, or are shared with the library's users. */
export const INSTALLED = Object.keys({
  ...manifest.dependencies,
  ...manifest.optionalDependencies,
  ...manifest.peerDependencies,
});

/** These load far sooner from the command's bundle, and a user waits for them at every start. */
const ALSO_BUNDLED = ['zod', '@modelcontextprotocol/server'];

export const OUTSIDE_COMMAND = INSTALLED.filter((name) => !ALSO_BUNDLED.includes(name));

/** Large and rarely used, so each has a file of its own in dist/, which no other command pays to read. */
export const APART = Object.keys(manifest.devDependencies).filter((name) =>
  /^(@ai-sdk\/(?!provider$).*|mammoth|ollama-ai-provider-v2|vega|vega-lite)$/.test(name),
);

/** @param {string} name */
export const fileApart = (name) => `package-${name.replace('@', '').replace('/', '-')}.cjs`;

/**
 * A module that stands for such a package. The path holds from both bin/ and dist/.
 * @param {string} name
 */
export const requireApart = (name) => `module.exports = require('../dist/${fileApart(name)}');`;

/** Gives CommonJS code in a bundled module its `require`. */
export const REQUIRE_IN_MODULE =
  "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);";

/**
 * Leads each import of such a package to its file.
 * @type {import('esbuild').Plugin}
 */
export const packagesApart = {
  name: 'packages-apart',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^\.\.\/dist\/package-/ }, ({ path }) => ({ path, external: true }));
    onResolve({ filter: new RegExp(`^(${APART.join('|')})$`) }, ({ path, kind }) =>
      kind === 'entry-point' ? undefined : { path, namespace: 'apart' },
    );
    onLoad({ filter: /./, namespace: 'apart' }, ({ path }) => ({ contents: requireApart(path) }));
  },
};
