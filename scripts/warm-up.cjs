// Runs the command on its arguments, then saves the code that V8 compiled for it.
const { renameSync, writeFileSync } = require('node:fs');
const { CACHE, runBundle } = require('../bin/run-bundle.cjs');

const compiledCode = runBundle();
process.on('exit', () => {
  writeFileSync(`${CACHE}.${process.pid}`, compiledCode());
  renameSync(`${CACHE}.${process.pid}`, CACHE);
});
