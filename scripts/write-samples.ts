// Writes the synthetic samples. The seeds are fixed, so every run gives the same bytes.
import { writeFileSync } from 'node:fs';
import { sampleFiles } from './samples/sample-files.ts';

for (const [name, text] of Object.entries(sampleFiles()))
  writeFileSync(new URL(`../samples/${name}`, import.meta.url), text);
