// Runs a bundle in dist/. Only the chunks that a command asks for are decoded, with the code that V8 compiled for them before.
const {
  accessSync,
  constants,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} = require('node:fs');
const { join } = require('node:path');
const { Script } = require('node:vm');
const { unpack } = require('./pack.cjs');

/** @typedef {{ script: Script, exports: unknown, cache: string, cachedBytes: number }} Chunk */

/**
 * Starts the bundle. `saveCache` keeps all that has been compiled by the time that it is called.
 * @param {string} name
 */
function runBundle(name) {
  const bundle = join(__dirname, '..', 'dist', `${name}.cjs`);
  // A packed Askwell may run on another Node than the one that built it.
  const caches = `${bundle}.v${process.versions.node}-${process.platform}-${process.arch}.cache`;
  const { version, parts: sources } = unpack(readBundle(bundle));
  /** @type {Map<string, Chunk>} */
  const loaded = new Map();

  /** @param {string} id */
  function load(id) {
    const source = sources.get(id);
    if (!source) return require(id);
    let chunk = loaded.get(id);
    if (!chunk) {
      // A cache names its bundle's version, because V8 itself checks only the length of the source.
      const cache = join(caches, `${version}-${id.slice(2, -'.js'.length)}`);
      const cachedData = readCache(cache);
      const script = new Script(source.toString(), { filename: `${bundle}#${id.slice(2)}`, cachedData });
      const cachedBytes = cachedData && !script.cachedDataRejected ? cachedData.length : 0;
      chunk = { script, exports: {}, cache, cachedBytes };
      loaded.set(id, chunk);
      script.runInThisContext()(load, chunk, chunk.exports, bundle, importPackage);
    }
    return chunk.exports;
  }

  load('./main.js');
  return {
    lacksCache: () => [...loaded.values()].some(({ cachedBytes }) => !cachedBytes),
    saveCache: () => saveCaches(caches, loaded.values()),
  };
}

/** @param {string} path */
function readCache(path) {
  try {
    return readFileSync(path);
  } catch {
    return undefined;
  }
}

/**
 * @param {string} folder
 * @param {Iterable<Chunk>} chunks
 */
function saveCaches(folder, chunks) {
  const draft = join(folder, `draft-${process.pid}`);
  try {
    mkdirSync(folder, { recursive: true });
    accessSync(folder, constants.W_OK);
    for (const { script, cache, cachedBytes } of chunks) {
      const code = script.createCachedData();
      // V8 drops code that has lain idle, so a server may hold less than it started with.
      if (code.length <= cachedBytes) continue;
      writeFileSync(draft, code);
      renameSync(draft, cache);
    }
  } catch {
    // The cache only saves time, and an installation may be read-only.
    if (existsSync(draft)) rmSync(draft);
  }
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
