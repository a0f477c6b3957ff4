// Runs a bundle in dist/ with the code that V8 compiled at build time. Compiling is a third of a short command otherwise.
const { readFileSync, renameSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { Script } = require('node:vm');

/**
 * A cache opens with its bundle's first line, a hash, because V8 itself checks only the length of the source.
 * @param {string} path
 * @param {Buffer} heading
 */
function readCache(path, heading) {
  try {
    const cache = readFileSync(path);
    return heading.equals(cache.subarray(0, heading.length)) ? cache.subarray(heading.length) : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Starts the bundle. The function that it returns saves a cache of all that has been compiled by then.
 * @param {string} name
 */
function runBundle(name) {
  const bundle = join(__dirname, '..', 'dist', `${name}.cjs`);
  const cache = `${bundle}.cache`;
  const source = readFileSync(bundle);
  const heading = source.subarray(0, source.indexOf('\n'));
  const script = new Script(source.toString(), { filename: bundle, cachedData: readCache(cache, heading) });
  // Code in a vm.Script cannot use import() itself.
  script.runInThisContext()(require, bundle, (/** @type {string} */ specifier) => import(specifier));
  return () => {
    writeFileSync(`${cache}.${process.pid}`, Buffer.concat([heading, script.createCachedData()]));
    renameSync(`${cache}.${process.pid}`, cache);
  };
}

module.exports = { runBundle };
