// Builds the parts of dist/ that are missing or older than their source; with --force, all of them.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { APART, fileApart } from './packages.js';
import { runStep } from './run-step.js';

const SHARED = [
  'scripts/packages.js',
  'scripts/write-licences.js',
  'package.json',
  'package-lock.json',
  'tsconfig.json',
];

const PARTS = [
  {
    name: 'large packages',
    inputs: ['scripts/build-packages.js'],
    outputs: APART.map((name) => `dist/${fileApart(name)}`),
    script: ['scripts/build-packages.js'],
  },
  {
    name: 'command',
    inputs: ['src', 'bin', 'scripts/build-node.js', 'scripts/bundle-in-chunks.js', 'scripts/warm-caches.js'],
    outputs: ['dist/cli.cjs', 'dist/engine-process.cjs', 'dist/terminal-view.mjs'],
    script: ['scripts/build-node.js'],
  },
  {
    name: 'library',
    inputs: ['src', 'scripts/build-library.js'],
    outputs: ['dist/library.js', 'dist/types/faces/library/index.d.ts'],
    script: ['scripts/build-library.js'],
  },
  {
    name: 'MCP app',
    inputs: ['src/faces/mcp/app', 'src/ui/artifacts/draw-chart.ts', 'src/protocol', 'scripts/build-mcp-app.js'],
    outputs: ['dist/mcp-app.html'],
    script: ['scripts/build-mcp-app.js'],
  },
  {
    name: 'widget',
    inputs: ['src/faces/widget', 'src/ui', 'src/client', 'src/protocol', 'scripts/build-widget.js'],
    outputs: ['dist/widget/widget.js'],
    script: ['scripts/build-widget.js'],
  },
  {
    name: 'JupyterLab panel',
    inputs: ['src/faces/jupyter-panel', 'src/faces/widget', 'src/ui', 'src/client', 'src/protocol'],
    outputs: ['dist/panel/jupyter/panel.js'],
    script: ['node_modules/vite/bin/vite.js', 'build', '--config', 'src/faces/jupyter-panel/vite.config.ts'],
  },
  {
    name: 'web app',
    inputs: ['src/faces/web', 'src/ui', 'src/client', 'src/protocol'],
    outputs: ['dist/web/index.html'],
    script: [
      'node_modules/vite/bin/vite.js',
      'build',
      '--config',
      'src/faces/web/vite.config.ts',
      '--logLevel',
      'warn',
    ],
  },
];

/**
 * By content, since switching branches changes the times of files without changing them.
 * @param {string[]} inputs
 */
function fingerprint(inputs) {
  // Compiled code is of use only to the version of Node that compiled it.
  const hash = createHash('sha256').update(process.version);
  for (const input of [...inputs, ...SHARED]) {
    const inside = statSync(input).isDirectory() ? readdirSync(input, { recursive: true, encoding: 'utf8' }) : [''];
    for (const path of inside.sort().map((name) => join(input, name))) {
      if (!/\.test\.tsx?$/.test(path) && statSync(path).isFile()) hash.update(`${path}\0`).update(readFileSync(path));
    }
  }
  return hash.digest('hex');
}

for (const { name, inputs, outputs, script } of PARTS) {
  const stamp = `dist/.${name.replace(' ', '-')}.stamp`;
  const source = fingerprint(inputs);
  const isCurrent = [stamp, ...outputs].every(existsSync) && readFileSync(stamp, 'utf8') === source;
  if (isCurrent && !process.argv.includes('--force')) continue;
  runStep(`Building the ${name}`, script);
  writeFileSync(stamp, source);
}
