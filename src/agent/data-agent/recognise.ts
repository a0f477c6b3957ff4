import { definedTags } from '../../language/definitions.ts';
import { columnsOf } from '../../language/expressions.ts';
import type { Meaning } from '../../language/item.ts';
import type { Planner } from '../../language/planner.ts';
import { LONGEST_QUESTION } from '../../language/planner.ts';
import { bestPaths } from '../../language/tagging/beam.ts';
import { buildLattice, type Lattice } from '../../language/tagging/lattice.ts';
import { normalise } from '../../language/tokens.ts';
import type { Lesson } from '../../protocol/lesson.ts';
import type { Calendar } from '../../protocol/period.ts';
import { resolvePeriod } from '../../query/resolve-period.ts';
import type { Disclosure } from '../privacy/disclosure.ts';

/** What the planner did make of a question that it could not answer. */
export type Recognised = {
  /** The words that name a table, a column or a value. */
  phrases: string[];
  tables: string[];
  /** The tools whose trigger phrases it holds. */
  tools: string[];
  hints(disclosure: Disclosure): string[];
};

const MOST_VALUES = 4;

/** `planned` is the planner's own lattice, where it has seen the question. */
export function recognise(
  question: string,
  planner: Planner,
  lessons: Lesson[],
  calendar: Calendar,
  planned?: Lattice,
): Recognised {
  const text = normalise(question).slice(0, LONGEST_QUESTION);
  const lexicon = planner.lexicon(
    planned?.tags.flatMap(({ table }) => table ?? []),
    text,
  );
  const { schema } = lexicon;
  const definitions = {
    lexicon,
    lessons,
    setting: { schema, calendar, language: 'en' as const, joinChoices: new Map() },
  };
  const lattice = planned ?? buildLattice(text, lexicon, calendar, (tokens) => definedTags(tokens, definitions));
  const [path] = bestPaths(lattice, schema, []);
  const spans = (path?.tags ?? []).flatMap(({ from, to, meanings: [meaning], table }) =>
    meaning
      ? { said: lattice.question.slice(lattice.tokens[from]?.start, lattice.tokens[to - 1]?.end), meaning, table }
      : [],
  );
  const tools = [...(path?.tags ?? []), ...lattice.tags].flatMap(({ meanings: [meaning] }) =>
    meaning?.kind === 'frame' && meaning.piece === meaning.pattern.pieces.length - 1 ? meaning.pattern.frame.tool : [],
  );
  return {
    phrases: spans.flatMap(({ said, table }) => (table === undefined ? [] : said)),
    tables: [...new Set([...(path?.tables ?? []), ...lattice.tags.flatMap(({ table }) => table ?? [])])],
    tools: [...new Set(tools)],
    hints: (disclosure) => [
      ...new Set(spans.flatMap(({ said, meaning }) => hintOf(said, meaning, calendar, disclosure) ?? [])),
    ],
  };
}

function hintOf(said: string, meaning: Meaning, calendar: Calendar, disclosure: Disclosure): string | undefined {
  if (meaning.kind === 'value') {
    const values = meaning.values.slice(0, MOST_VALUES).map((value) => {
      const shown = disclosure.value(value);
      return typeof value === 'string' ? `'${shown.replaceAll("'", "''")}'` : shown;
    });
    return `"${said}": ${meaning.column.table}.${meaning.column.column} = ${values.join(' or ')}`;
  }
  if (meaning.kind === 'period' || meaning.kind === 'fromToday') {
    const { start, end } = resolvePeriod(
      meaning.kind === 'period' ? meaning.period : meaning.on(calendar.today),
      calendar,
    );
    return `"${said}" as a period: ${[start && `>= '${start}'`, end && `< '${end}'`].filter(Boolean).join(' and ')}`;
  }
  const [column, another] = meaning.kind === 'term' ? columnsOf(meaning.expr) : [];
  const isPlain = column?.column.toLowerCase() === said.toLowerCase();
  return column && !another && !isPlain ? `"${said}": ${column.table}.${column.column}` : undefined;
}
