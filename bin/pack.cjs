// Many parts in one file, after a first line that says where each lies. That line is a comment, so packed code is still code.

/**
 * @param {string} version
 * @param {Map<string, Buffer>} parts
 */
function pack(version, parts) {
  const sizes = [...parts].map(([name, bytes]) => [name, bytes.length]);
  return Buffer.concat([Buffer.from(`// ${JSON.stringify({ version, sizes })}\n`), ...parts.values()]);
}

/**
 * @param {Buffer} file
 * @returns {{ version: string, parts: Map<string, Buffer> }}
 */
function unpack(file) {
  let at = file.indexOf('\n') + 1;
  const { version, sizes } = JSON.parse(file.toString('utf8', '// '.length, at));
  const parts = new Map();
  for (const [name, size] of sizes) {
    parts.set(name, file.subarray(at, at + size));
    at += size;
  }
  return { version, parts };
}

module.exports = { pack, unpack };
