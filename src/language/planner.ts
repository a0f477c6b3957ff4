import type { Catalog, Relationship } from '../protocol/catalog.ts';
import type { Language } from '../protocol/language.ts';
import type { Lesson } from '../protocol/lesson.ts';
import type { Calendar } from '../protocol/period.ts';
import type { Frame } from '../protocol/tool-call.ts';
import { decide } from './decide.ts';
import { brokenIn, type Definitions, definedTags, keyOfPhrase, meaningOf, understand } from './definitions.ts';
import { nodesOf, tablesOf } from './expressions.ts';
import { withTableNames } from './file-names.ts';
import type { Intent } from './intent.ts';
import type { Lexicon } from './lexicon/lexicon.ts';
import { type FoundCell, Lexicons } from './lexicon/lexicons.ts';
import { PartNames } from './lexicon/part-names.ts';
import { MESSAGES } from './messages.ts';
import { readAll, type Setting } from './read.ts';
import { buildLattice, type Lattice } from './tagging/lattice.ts';
import { kindOf, type Tag } from './tagging/tag.ts';
import { findTeaching, type Teaching } from './teaching.ts';
import { normalise, type Token } from './tokens.ts';
import type { Verdict } from './verdict.ts';

export const LONGEST_QUESTION = 600;

export type PlanOptions = {
  calendar: Calendar;
  language?: Language;
  lessons?: Lesson[];
  /** What the last answered question asked, for a follow-up to edit. */
  previous?: Intent;
  /** The user has seen how this question is read, and agreed. */
  isConfirmed?: boolean;
  /** A question since `previous` was declined or left open. */
  followsGap?: boolean;
};

/** `lattice` holds all that the question's words were recognised as. */
export type Planned = Verdict & { lattice?: Lattice };

type Read = (question: string, previous: Intent | undefined, isPlain: boolean) => Planned;

export type Planner = {
  /** Of the parts of stacked tables, it holds those among `tables` and those that `question` singles out. */
  lexicon(tables?: string[], question?: string): Lexicon;
  plan(question: string, options: PlanOptions): Planned;
  /** The definitions that cannot be worked out from this catalog. */
  broken(lessons: Lesson[], calendar: Calendar): Lesson[];
  /** Makes known the cells that a search of a large table found. */
  addValues(found: FoundCell[]): void;
};

/** Turns questions about one catalog into tool calls. Pure: no clock, no data, no network. */
export function createPlanner({
  catalog,
  frames,
  joins = [],
}: {
  catalog: Catalog;
  frames: Frame[];
  joins?: Relationship[];
}): Planner {
  const lexicons = new Lexicons(catalog, frames, joins);
  const { usual, stackOf } = lexicons;
  const partNames = stackOf.size ? new PartNames(catalog, stackOf) : undefined;
  /** What was taught about one part holds for its stack. */
  const lessonsFor = ({ schema }: Lexicon, lessons: Lesson[]): Lesson[] =>
    lessons.map((lesson) => {
      const stack = stackOf.get(lesson.table);
      return stack && !schema.tables.some(({ name }) => name === lesson.table) ? { ...lesson, table: stack } : lesson;
    });
  return {
    lexicon: (tables = [], question = '') => lexicons.including([...tables, ...(partNames?.in(question) ?? [])]),
    addValues: (found) => lexicons.addValues(found),
    broken(lessons, calendar) {
      const setting: Setting = { schema: usual.schema, calendar, language: 'en', joinChoices: new Map() };
      const definitions = { lexicon: usual, lessons: lessonsFor(usual, lessons), setting };
      return lessons.filter((lesson, at) => !meaningOf(definitions.lessons[at] ?? lesson, definitions));
    },
    plan(text, options) {
      const { language = 'en', lessons = [] } = options;
      if (text.length > LONGEST_QUESTION)
        return { outcome: 'decline', text: MESSAGES[language].tooLong(LONGEST_QUESTION) };
      const question = withTableNames(normalise(text), catalog);
      const named = partNames?.in(question) ?? [];
      const planWith = (lexicon: Lexicon, previous: Intent | undefined): Planned =>
        planQuestion(question, lexicon, { ...options, lessons: lessonsFor(lexicon, lessons), previous });
      const { previous } = options;
      const own = lexicons.including(named);
      const wider = previous && partNames ? lexicons.including([...named, ...namesIn(previous)]) : own;
      const verdict = planWith(wider, previous);
      if (wider === own || (verdict.outcome === 'call' && verdict.followUp)) return verdict;
      // Only a follow-up stays with the part that the last question was about.
      return verdict.outcome === 'call' || verdict.outcome === 'ask' ? planWith(own, undefined) : verdict;
    },
  };
}

/** A table can be named anywhere in an intent, a tool's arguments included, so these are all its texts. */
function namesIn({ frame, ...intent }: Intent): string[] {
  const texts = (value: unknown): string[] =>
    typeof value === 'string' ? [value] : value && typeof value === 'object' ? Object.values(value).flatMap(texts) : [];
  return texts([intent, frame?.args, frame?.columns]);
}

function planQuestion(question: string, lexicon: Lexicon, options: PlanOptions): Planned {
  const { calendar, language = 'en', lessons = [], previous, isConfirmed, followsGap } = options;
  const joinChoices = new Map(lessons.map(({ phrase, meaning }) => [phrase, meaning]));
  const setting: Setting = {
    schema: lexicon.schema,
    calendar,
    language,
    joinChoices,
    previous,
    isConfirmed,
    followsGap,
  };
  const definitions: Definitions = { lexicon, lessons, setting };
  const teaching = findTeaching(question);
  const taught = teaching && teach(teaching, definitions);
  if (taught) return taught;
  const read: Read = (words, before, isPlain) => {
    const defined = (tokens: Token[]): Tag[] => definedTags(tokens, definitions);
    const lattice = buildLattice(words, lexicon, calendar, defined, { lastFrame: before?.frame?.frame, isPlain });
    const own = { ...setting, previous: before };
    return { ...decide(readAll(lattice, own), lattice, lexicon, own), lattice };
  };
  const verdict = preferPlain(read(question, previous, false), () => read(question, previous, true));
  const broken = brokenDefinition(verdict, definitions);
  if (broken)
    return {
      outcome: 'decline',
      text: MESSAGES[language].broken(broken.phrase, broken.meaning),
      lattice: verdict.lattice,
    };
  if (verdict.outcome !== 'call') return followAsQuery(question, previous, read) ?? verdict;
  if (verdict.intent.frame && !verdict.followUp) verdict.intent.frame.question = question;
  return verdict;
}

/** The everyday sense of a word must not stand in for what the user said that it means. */
function brokenDefinition(verdict: Planned, definitions: Definitions): Lesson | undefined {
  const broken = verdict.lattice ? brokenIn(verdict.lattice, definitions) : [];
  if (broken.length === 0) return undefined;
  const asked = verdict.outcome === 'call' ? tablesOf(verdict.intent) : [];
  return broken.find(({ table }) => asked.length === 0 || asked.includes(table));
}

/** A tool's trigger may be an everyday word. It must never spoil a question that makes sense without the tool. */
function preferPlain(verdict: Planned, readPlainly: () => Planned): Planned {
  const hasTrigger = verdict.lattice?.tags.some((tag) => kindOf(tag) === 'frame');
  const asked = verdict.outcome === 'call' ? verdict.intent.frame : undefined;
  if (!hasTrigger || (asked && !asked.yields)) return verdict;
  const plain = readPlainly();
  const isUnderstood = plain.outcome === 'call' || (plain.outcome === 'ask' && !plain.unknown);
  return isUnderstood ? plain : verdict;
}

/** An edit that the last tool cannot take, such as a sort, may suit the query that the same words also stood for. */
function followAsQuery(question: string, previous: Intent | undefined, read: Read): Planned | undefined {
  const last = previous?.frame?.question === undefined ? undefined : read(previous.frame.question, undefined, true);
  const verdict = last?.outcome === 'call' ? read(question, last.intent, true) : undefined;
  return verdict?.outcome === 'call' && verdict.followUp ? verdict : undefined;
}

function teach(teaching: Teaching, definitions: Definitions): Verdict | undefined {
  const { lessons, setting } = definitions;
  const say = MESSAGES[setting.language];
  if (teaching.act === 'list')
    return { outcome: 'chat', text: say.lessons(lessons.map(({ phrase, meaning }) => [phrase, meaning])) };
  const { phrase } = teaching;
  const others = lessons.filter((lesson) => keyOfPhrase(lesson.phrase) !== keyOfPhrase(phrase));
  // "forget the region filter" edits the last question.
  if (teaching.act === 'forget') return others.length < lessons.length ? { outcome: 'forget', phrase } : undefined;
  const { meaning } = teaching;
  const items = understand(meaning, undefined, { ...definitions, lessons: others });
  const [table] = tablesOf(items);
  if (table === undefined) return { outcome: 'decline', text: say.notLearned(meaning) };
  const isFormula = nodesOf(items).some(({ kind }) => kind === 'arithmetic' || kind === 'aggregate');
  return {
    outcome: 'learn',
    text: say.learned(phrase, meaning),
    lesson: { kind: isFormula ? 'metric' : 'synonym', table, phrase, meaning },
  };
}
