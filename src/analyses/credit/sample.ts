import { quoteName } from '../../data/sql-text.ts';
import type { Counts } from '../../numerics/woe.ts';
import type { Cell } from '../../protocol/answer.ts';
import type { Condition } from '../../protocol/query.ts';
import { literal } from '../../query/sql-text.ts';
import type { Subject } from '../describe/subject.ts';
import { type Bin, type Binned, binBranches, type Feature, fence, type Rule, valueSql } from './bins.ts';
import type { Outcome } from './outcome.ts';

/** The rows whose `draw`, a repeatable random number made of `columns`, passes a `test` such as `< 200`. */
export type Slice = { draw: string; columns: string[]; test: string };

/** One value for each row, as SQL over the column `name`. */
export type Reading = { name: string; sql: string };

/** Keeps a statement small, and on a wide table the work for each row too. */
export const FEATURES_PER_QUERY = 25;

/** Rows to count in the engine. With no outcome, all count as good. */
export class Sample {
  constructor(
    readonly subject: Subject,
    readonly outcome?: Outcome,
    readonly slice?: Slice,
  ) {}

  valueIn(feature: Feature): Reading {
    return { name: feature.name, sql: valueSql(feature, this.subject.dialect) };
  }

  /** The place of each row's bin, or what `result` makes of it. */
  binOf(feature: Binned<Rule>, result = (bin: number): number => bin): Reading {
    return { name: feature.name, sql: `CASE ${binBranches(feature, this.subject.dialect, result).join(' ')} END` };
  }

  /** What follows FROM: the readings as `x0`, `x1` and so on, and `bad` as 1 or 0. */
  rows(readings: Reading[]): string {
    const { subject, outcome, slice } = this;
    const names = [
      ...readings.map(({ name }) => name),
      ...(outcome ? [outcome.target] : []),
      ...(slice?.columns ?? []),
    ];
    const target = outcome && quoteName(outcome.target);
    const fields = [
      ...readings.map(({ sql }, index) => `${sql} AS x${index}`),
      `${outcome ? `CASE WHEN ${target} = ${literal(outcome.bad)} THEN 1 ELSE 0 END` : 0} AS bad`,
      ...(slice ? [`${slice.draw} AS draw`] : []),
    ];
    const known =
      outcome?.good === undefined ? 'IS NOT NULL' : `IN (${literal(outcome.bad)}, ${literal(outcome.good)})`;
    const columns = [...new Set(names)].map((name) => subject.column(name));
    // With none, a filtered table would give all of them.
    const from = subject.from(columns.length ? columns : subject.table.columns.slice(0, 1));
    const select = `SELECT ${fields.join(', ')} FROM ${from}${outcome ? ` WHERE ${target} ${known}` : ''}`;
    if (!slice) return `(${select}${fence(subject.dialect)}) AS labelled`;
    return `(SELECT * FROM (${select}) AS drawn WHERE draw ${slice.test}${fence(subject.dialect)}) AS labelled`;
  }

  /**
   * Runs `select` over the readings stacked in one scan, as rows of `f` (which reading), `x`, `bad` and, with `by`,
   * `grp`. Its first result column is `f`. Gives the other columns' rows for each reading.
   */
  perReading<Each extends Reading>(
    readings: Each[],
    select: (stacked: string, some: Each[]) => string,
    { maxRowsEach, by }: { maxRowsEach: number; by?: Reading },
  ): Promise<Cell[][][]> {
    return this.subject.inBatches(readings, FEATURES_PER_QUERY, async (some) => {
      const value = `CASE f ${some.map((_, index) => `WHEN ${index} THEN x${index}`).join(' ')} END`;
      const places = `(VALUES ${some.map((_, index) => `(${index})`).join(', ')}) AS places(f)`;
      const [rows, group] = by ? [this.rows([...some, by]), `, x${some.length} AS grp`] : [this.rows(some), ''];
      const stacked = `(SELECT f, ${value} AS x, bad${group} FROM ${rows} CROSS JOIN ${places}${fence(this.subject.dialect)}) AS stacked`;
      const found = await this.subject.fetch(select(stacked, some), some.length * maxRowsEach);
      if (found.truncated) throw new Error('The engine gave more counts than there can be.');
      const results = some.map((): Cell[][] => []);
      for (const [place, ...cells] of found.rows) results[Number(place)]?.push(cells);
      return results;
    });
  }

  async total(): Promise<Counts> {
    const { rows } = await this.subject.fetch(`SELECT count(*), sum(bad) FROM ${this.rows([])}`, 1);
    const [all = 0, bad = 0] = rows[0]?.map(Number) ?? [];
    return { good: all - bad, bad };
  }

  /** Counts the rows in given bins. A bin for missing values that holds no row is dropped. */
  async count(features: Binned<Rule>[]): Promise<Binned[]> {
    const counts = await this.perReading(
      features.map((feature) => this.binOf(feature)),
      (stacked) => `SELECT f, x, count(*), sum(bad) FROM ${stacked} GROUP BY f, x`,
      { maxRowsEach: 1 + Math.max(0, ...features.map(({ bins }) => bins.length)) },
    );
    return features.map((feature, place) => {
      const bins = feature.bins.map((rule, index): Bin => {
        const [, rows = 0, bad = 0] = counts[place]?.find(([bin]) => Number(bin) === index) ?? [];
        return { ...rule, good: Number(rows) - Number(bad), bad: Number(bad) };
      });
      return { ...feature, bins: bins.filter((bin) => bin.kind !== 'missing' || bin.good + bin.bad > 0) };
    });
  }
}

/** The same conditions, about another table with the same columns. */
export function onTable(filters: Condition[], from: string, to: string): Condition[] {
  return JSON.parse(JSON.stringify(filters), (key, value) => (key === 'table' && value === from ? to : value));
}
