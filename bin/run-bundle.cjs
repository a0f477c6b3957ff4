// Runs a bundle in dist/. Only the chunks that a command asks for are decoded, with the code that V8 compiled for them at build time.
const { accessSync, constants, existsSync, readFileSync, renameSync, rmSync, writeFileSync } = require('node:fs');
const { dirname, join } = require('node:path');
const { Script } = require('node:vm');
const { pack, unpack } = require('./pack.cjs');

/**
 * A cache names its bundle's version, because V8 itself checks only the length of the source.
 * @param {string} path
 * @param {string} version
 * @returns {Map<string, Buffer>}
 */
function readCache(path, version) {
  try {
    const cache = unpack(readFileSync(path));
    return cache.version === version ? cache.parts : new Map();
  } catch {
    return new Map();
  }
}

/**
 * Starts the bundle. `saveCache` keeps all that has been compiled by the time that it is called.
 * @param {string} name
 */
function runBundle(name) {
  const bundle = join(__dirname, '..', 'dist', `${name}.cjs`);
  // A packed Askwell may run on another Node than the one that built it.
  const cache = `${bundle}.v${process.versions.node}-${process.platform}-${process.arch}.cache`;
  const { version, parts: chunks } = unpack(readBundle(bundle));
  const compiled = readCache(cache, version);
  /** @type {Map<string, { script: Script, exports: unknown }>} */
  const loaded = new Map();

  /** @param {string} id */
  function load(id) {
    const source = chunks.get(id);
    if (!source) return require(id);
    let chunk = loaded.get(id);
    if (!chunk) {
      const script = new Script(source.toString(), {
        filename: `${bundle}#${id.slice(2)}`,
        cachedData: compiled.get(id),
      });
      chunk = { script, exports: {} };
      loaded.set(id, chunk);
      script.runInThisContext()(load, chunk, chunk.exports, bundle, importPackage);
    }
    return chunk.exports;
  }

  function saveCache() {
    const draft = `${cache}.${process.pid}`;
    try {
      accessSync(dirname(cache), constants.W_OK);
      for (const [id, { script }] of loaded) {
        const code = script.createCachedData();
        // V8 drops code that has lain idle, so a server may hold less than it started with.
        if (!isCached(script) || code.length > (compiled.get(id)?.length ?? 0)) compiled.set(id, code);
      }
      writeFileSync(draft, pack(version, compiled));
      renameSync(draft, cache);
    } catch {
      // The cache only saves time, and an installation may be read-only.
      if (existsSync(draft)) rmSync(draft);
    }
  }

  load('./main.js');
  return { lacksCache: () => [...loaded.values()].some(({ script }) => !isCached(script)), saveCache };
}

/** @param {Script} script */
function isCached(script) {
  return script.cachedDataRejected === false;
}

/**
 * Code in a vm.Script cannot use import() itself.
 * @param {string} specifier
 */
function importPackage(specifier) {
  return import(specifier);
}

/** @param {string} path */
function readBundle(path) {
  if (existsSync(path)) return readFileSync(path);
  console.error(
    'Askwell is not built. In its clone, run npm ci; to install with scripts off, use the file from npm pack.',
  );
  process.exit(1);
}

module.exports = { runBundle };
