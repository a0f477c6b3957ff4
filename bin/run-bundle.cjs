// Runs dist/cli.cjs with the code that V8 compiled at build time. Compiling is a third of a short command otherwise.
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { Script } = require('node:vm');

const BUNDLE = join(__dirname, '..', 'dist', 'cli.cjs');
const CACHE = `${BUNDLE}.cache`;

/**
 * A cache opens with its bundle's first line, a hash, because V8 itself checks only the length of the source.
 * @param {Buffer} heading
 */
function readCache(heading) {
  try {
    const cache = readFileSync(CACHE);
    return heading.equals(cache.subarray(0, heading.length)) ? cache.subarray(heading.length) : undefined;
  } catch {
    return undefined;
  }
}

/** Starts the command. The function that it returns gives a cache of all that has been compiled by then. */
function runBundle() {
  const source = readFileSync(BUNDLE);
  const heading = source.subarray(0, source.indexOf('\n'));
  const script = new Script(source.toString(), { filename: BUNDLE, cachedData: readCache(heading) });
  // Code in a vm.Script cannot use import() itself.
  script.runInThisContext()(require, BUNDLE, (/** @type {string} */ name) => import(name));
  return () => Buffer.concat([heading, script.createCachedData()]);
}

module.exports = { CACHE, runBundle };
