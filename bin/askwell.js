#!/usr/bin/env node
require('./run-bundle.cjs').runBundle('cli');
