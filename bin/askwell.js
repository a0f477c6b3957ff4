#!/usr/bin/env node
const { lacksCache, saveCache } = require('./run-bundle.cjs').runBundle('cli');

// The first use of a feature, or of another Node than the build's, leaves its compiled code for later runs.
process.once('exit', () => lacksCache() && saveCache());
