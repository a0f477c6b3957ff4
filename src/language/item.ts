import type { Scalar } from '../protocol/catalog.ts';
import type { ChartRequest, ChartType } from '../protocol/chart.ts';
import type { Grain } from '../protocol/period.ts';
import type {
  AggregateFn,
  ColumnExpr,
  Comparator,
  Condition,
  DatePart,
  Direction,
  Expr,
  WindowExpr,
} from '../protocol/query.ts';
import type { Pattern } from './frames/frame-book.ts';
import type { LiteralValue } from './literal.ts';

/** Small words that say how the next item relates to what came before. They are never items themselves. */
export type Link =
  | 'of'
  | 'in'
  | 'from'
  | 'to'
  | 'with'
  | 'is'
  | 'verb'
  | 'plainVerb'
  | 'that'
  | 'owns'
  | 'by'
  | 'each'
  | 'per'
  | 'across'
  | 'and'
  | 'but'
  | 'notThat'
  | 'or'
  | 'nor'
  | 'both'
  | 'versus'
  | 'than'
  | 'as'
  | 'comma'
  | 'stop'
  | 'gloss'
  | 'which'
  | 'what'
  | 'list'
  | 'show'
  | 'opener'
  | 'particle'
  | 'does'
  | 'all'
  | 'some'
  | 'article'
  | 'their'
  | 'howMuch'
  | 'together'
  | 'own'
  /** A word that has a place only in a request for some tool. */
  | 'marker'
  | Cue;

/** Links that colour the whole question, most of them by tying it to the one before. */
export type Cue =
  | 'refer'
  | 'it'
  | 'them'
  | 'there'
  | 'whatAbout'
  | 'instead'
  | 'also'
  | 'only'
  | 'remove'
  | 'remain'
  | 'compare'
  | 'split'
  | 'overall'
  | 'everything'
  | 'greeting'
  | 'thanks'
  | 'help';

export type End = 'high' | 'low';
export type Channel = keyof Pick<ChartRequest, 'x' | 'y' | 'color' | 'size' | 'facet'>;

export type Meaning =
  | Exclude<LiteralValue, { kind: 'number' }>
  | (Extract<LiteralValue, { kind: 'number' }> & { unit?: string })
  /** A column, or anything computed from columns. `verbal` marks a column named by a verb: "hired"; `vague` one named in other words. */
  | { kind: 'term'; expr: Expr; plural?: boolean; verbal?: boolean; vague?: boolean; byName?: boolean; owner?: string }
  /** A table's rows. Without `table`, those of whichever table the question is about. */
  | {
      kind: 'entity';
      table?: string;
      plural?: boolean;
      verbal?: boolean;
      vague?: boolean;
      monetary?: boolean;
      unnamed?: boolean;
    }
  | { kind: 'value'; column: ColumnExpr; values: Scalar[] }
  /** `sides` are its alternatives, and `joined` is how the question set them beside each other. */
  | { kind: 'condition'; condition: Condition; sides?: Condition[]; joined?: 'or' | 'and' | 'both' | 'versus' }
  /** "with no orders". */
  | { kind: 'absent'; table: string; verbal?: boolean }
  /** Any word, taken as text to search for. */
  | { kind: 'raw'; text: string }
  | { kind: 'aggregate'; fn: AggregateFn; percentile?: number }
  /** One that `leads` must stand before its noun: "number of". */
  | { kind: 'count'; leads?: boolean }
  | { kind: 'distinct' }
  /** amount: "most orders". common: "most frequent". rank: "top", "best". value: "highest". bound: "maximum".
   * One that `judges` ("best", "worse") points the other way where less is better.
   */
  | {
      kind: 'extreme';
      end: End;
      sense: 'amount' | 'common' | 'rank' | 'value' | 'bound';
      by?: Expr;
      count?: number;
      offset?: number;
      judges?: boolean;
      needsCount?: boolean;
      fraction?: number;
    }
  /** `by` is the column that an adjective implies; `open` waits for a "than"; `trailing` follows its number. */
  | { kind: 'comparator'; op: Comparator; by?: Expr; open?: boolean; trailing?: boolean; judges?: boolean }
  | { kind: 'between' }
  | { kind: 'not'; sense: 'not' | 'no' | 'never' | 'except' }
  | { kind: 'missing' }
  | { kind: 'present' }
  | { kind: 'match'; mode: 'contains' | 'starts' | 'ends' }
  | { kind: 'sort'; by?: Expr; direction?: Direction; alphabetical?: boolean }
  | { kind: 'position'; pick: 'first' | 'last' | 'random'; count?: number }
  | { kind: 'grain'; grain: Grain; adverb?: boolean; plural?: boolean }
  | { kind: 'part'; part: DatePart }
  | { kind: 'overTime' }
  /** The period before or after the one last asked about. */
  | { kind: 'shift'; grain: Grain; offset: number }
  | { kind: 'unit'; unit: string }
  | { kind: 'times' }
  /** "how many" with a measure word for goods, which asks for their quantity. */
  | { kind: 'goods' }
  /** "new", which counts rows by the date that they came about. */
  | { kind: 'fresh' }
  /** A rate is always of something that rows do or are, never of a total. */
  | { kind: 'share'; isRate?: boolean }
  | { kind: 'operator'; op: '+' | '-' | '*' | '/' }
  /** "difference between A and B", "ratio of A to B". */
  | { kind: 'relation'; op: '-' | '/' | '+' }
  | { kind: 'duration' }
  | { kind: 'bracket'; side: 'open' | 'close' }
  | ({ kind: 'window'; percent?: boolean } & Pick<WindowExpr, 'fn' | 'size' | 'lag' | 'direction'> & { grain?: Grain })
  | { kind: 'bins'; width?: number; count?: number }
  | { kind: 'distribution' }
  | { kind: 'pivot' }
  /** "the relationship between": two columns set against each other. */
  | { kind: 'against' }
  | ({ kind: 'chart'; type?: ChartType } & Pick<ChartRequest, 'layout' | 'orientation'>)
  | { kind: 'channel'; channel: Channel; expr?: Expr }
  | { kind: 'ask'; about: 'who' | 'when' | 'where' | 'name' }
  /** "type" in "weather type": adds nothing beside a noun. */
  | { kind: 'generic'; after: 'any' | 'category' | 'measure' | 'value' | 'number' }
  /** A verb that only relates things: "belongs", "produced". */
  | {
      kind: 'relating';
      neutral: boolean;
      namesRole?: boolean;
      isGerund?: boolean;
      form: 'base' | 'present' | 'participle';
    }
  /** A tool's trigger, or one piece of a trigger that has gaps. */
  | { kind: 'frame'; pattern: Pattern; piece: number }
  /** Stands where an argument of the tool was taken out. */
  | { kind: 'spent' }
  | { kind: 'unknown' };

export type Kind = Meaning['kind'];
export type MeaningOf<K extends Kind> = Extract<Meaning, { kind: K }>;

/** A meaning in its place in the question, with the links that lead up to it. Offsets count characters. */
export type Item<K extends Kind = Kind> = MeaningOf<K> & {
  at: Span;
  lead: readonly Link[];
  /** Conditions that stood before a noun: "online" in "online revenue". */
  modifiers?: Modifier[];
};
export type Modifier = MeaningOf<'condition'>;
export type Span = { start: number; end: number };

export function leads(item: Pick<Item, 'lead'> | undefined, ...links: Link[]): boolean {
  return item !== undefined && links.some((link) => item.lead.includes(link));
}

/** Nothing but an article or a possessive stands between this item and the one before. */
export function isTight(item: Item): boolean {
  return item.lead.every(
    (link) =>
      link === 'article' ||
      link === 'owns' ||
      link === 'all' ||
      link === 'some' ||
      link === 'own' ||
      link === 'their' ||
      link === 'refer' ||
      link === 'remain',
  );
}

/** This item goes on with the phrase before it, rather than starting another. */
export function continues(item: Item): boolean {
  return !leads(item, 'and', 'or', 'comma', 'stop', 'by', 'each', 'per', 'across', 'versus', 'gloss', 'list', 'show');
}

/** This noun goes with the word before it, directly or by a bare "of". */
export function isAttached(noun: Item): boolean {
  return isTight(noun) || noun.lead.join() === 'of';
}
