// Writes the JSON Schema that editors use to complete and check askwell.yaml.
import { writeFileSync } from 'node:fs';
import { configJsonSchema } from '../src/config/file-schema.ts';

writeFileSync(new URL('../askwell.schema.json', import.meta.url), `${JSON.stringify(configJsonSchema(), null, 2)}\n`);
