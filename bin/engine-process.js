require('./run-bundle.cjs').runBundle('engine-process');
