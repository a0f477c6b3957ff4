import { DuckDBInstance } from '@duckdb/node-api';
import { expect, it } from 'vitest';
import { quoteText } from '../sql-text.ts';
import { decideReadings, textMarks } from './decide-readings.ts';
import { Evidence } from './evidence.ts';
import { converterFor } from './reading.ts';
import { plainTextSql, readingSql } from './reading-sql.ts';
import { cleanCell } from './text.ts';

const connection = await (await DuckDBInstance.create()).connect();

const USUAL = [
  '12',
  '12.50',
  '12,50',
  '1,234.5',
  '1.234,5',
  '$1,234.50',
  '1 234,50 €',
  'Rs. 12.5',
  '12.5%',
  '0.123456789012',
  '2024-01-31',
  '2024-01-31 10:00:00',
  '2024-01-31T10:00:00.5+01:00',
  '31/01/2024',
  '1/31/24',
  '31.01.2024 10:00',
  '31-Jan-24',
  'Jan 31, 2024',
  '1/31/2024 9:05:00 PM',
  '09:30',
  'true',
  'Oslo',
];

/** Every value that is one small edit away from a usual one. */
const NEAR = [
  ...new Set(
    USUAL.flatMap((usual) =>
      Array.from({ length: usual.length + 1 }, (_, at) =>
        ['', ...'039.,-+ e_:(\u00a0\u0301\r'].flatMap((char) =>
          [0, 1].map((cut) => usual.slice(0, at) + char + usual.slice(at + cut)),
        ),
      ).flat(),
    ),
  ),
].filter(Boolean);

await connection.run(`CREATE TABLE near AS FROM unnest([${NEAR.map(quoteText).join(', ')}]) t(raw)`);

it.each(USUAL)('in a column of %s, what the engine accepts it reads as the loader would', async (usual) => {
  const witness = { name: 'x', evidence: new Evidence() };
  witness.evidence.add(usual);
  const [reading] = decideReadings([witness], {}).readings;
  const { fits, value } = readingSql(reading, 'raw', textMarks(witness));
  const plain = plainTextSql(reading, 'raw', [], textMarks(witness)) ?? 'false';
  const sql = `SELECT raw, CASE WHEN ${plain} THEN raw ELSE (${value})::VARCHAR END FROM (FROM near WHERE ${fits} OFFSET 0)`;
  const accepted = (await connection.runAndReadAll(sql)).getRows();
  const comparable = (text) => (reading.kind === 'number' && typeof text === 'string' ? Number(text) + 0 : text);
  const convert = converterFor(reading);
  const loaded = (raw) => cleanCell(raw) && convert(cleanCell(raw));
  expect(accepted.map(([raw]) => raw)).toContain(usual);
  expect(accepted.filter(([raw, converted]) => comparable(converted) !== comparable(loaded(raw))).map(String)).toEqual(
    [],
  );
});
