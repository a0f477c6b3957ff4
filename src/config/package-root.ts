import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import manifest from '../../package.json' with { type: 'json' };

function rootAbove(folder: string): string {
  const isRoot = existsSync(join(folder, 'package.json')) || dirname(folder) === folder;
  return isRoot ? folder : rootAbove(dirname(folder));
}

/** The folder that holds `samples/` and `dist/`, whether this runs from the source or from the bundle. */
export const packageRoot: string = rootAbove(dirname(fileURLToPath(import.meta.url)));
export const version: string = manifest.version;
