import type { Expr } from '../../protocol/query.ts';
import { tablesOf } from '../expressions.ts';
import { type Item, leads, type Meaning } from '../item.ts';
import { traitsOf } from '../lexicon/table-traits.ts';
import type { Scene } from '../scene.ts';
import { asCondition, inPlaceOf, isNoun, type Rule, rule } from './rule.ts';

function searchable(noun: Item<'term' | 'entity'>, { schema }: Scene): Expr | undefined {
  if (noun.kind === 'term') return schema.column(noun.expr)?.type === 'text' ? noun.expr : undefined;
  const labels = noun.table === undefined ? [] : traitsOf(schema, noun.table).labels;
  return labels.length === 1 ? labels[0] : undefined;
}

/** Unquoted words are taken as text to search for only where the column may hold them. */
function occursIn(of: Expr, text: string, { schema }: Scene): boolean {
  const stats = schema.column(of)?.stats;
  return (
    !stats?.exact ||
    stats.values.length < stats.distinct ||
    stats.values.some((value) => String(value).toLowerCase().includes(text.toLowerCase()))
  );
}

/** Unquoted words need a cue: "containing", "no", or "with" before one word or a name. */
function isSearchedFor(words: Item<'raw'>, cue: Item | undefined): boolean {
  if (cue?.kind === 'match' || (cue?.kind === 'not' && cue.sense === 'no')) return true;
  const isPlainPhrase = words.text.includes(' ') && words.text === words.text.toLowerCase();
  return leads(words, 'with') && !isPlainPhrase;
}

const matching = (of: Expr, text: string, mode: Item<'match'>['mode'] = 'contains'): Meaning =>
  asCondition({ kind: 'match', mode, of, text });

/** Text that a column holds. These come first, since the words searched for could be read as anything. */
export const TEXT_RULES: Rule[] = [
  rule('two words for containing', ['match', 'match'], ([first, second]) =>
    second.mode === 'contains' ? first : second,
  ),
  rule('text in a column', [['raw', 'quoted'], 'term'], ([text, column], scene, { before }) => {
    const of = searchable(column, scene);
    if (!of || !leads(column, 'in')) return undefined;
    const cue = before.at(-1);
    if (text.kind === 'raw' && !(isSearchedFor(text, cue) && occursIn(of, text.text, scene))) return undefined;
    const match = cue?.kind === 'match' ? cue : undefined;
    if (match) before.pop();
    const owner = before.findLast(({ kind }) => kind === 'entity');
    scene.cost -= owner && !tablesOf(of).includes(tablesOf(owner)[0] ?? '') ? 1.2 : 1.5;
    return [inPlaceOf(match ?? text, matching(of, text.text, match?.mode))];
  }),
  rule(
    'text in the name of something',
    [
      ['raw', 'quoted'],
      ['generic', 'ask'],
    ],
    ([text, name], scene, { before }) => {
      const owner = before.findLast((item) => item.kind === 'term' || item.kind === 'entity');
      const of = owner && searchable(owner, scene);
      if (!of || !(name.kind === 'ask' ? name.about === 'name' : name.after === 'any') || !leads(name, 'in'))
        return undefined;
      return [text, inPlaceOf(name, { kind: 'term', expr: of })];
    },
  ),
  rule(
    'a column that holds text',
    [['term', 'entity'], 'match', ['raw', 'quoted']],
    ([column, { mode }, searched], scene, { before, after }) => {
      const { text } = searched;
      const of = searchable(column, scene);
      const isPlainWord = searched.kind === 'raw' && text === text.toLowerCase() && text.length > 1;
      if (!of || (isPlainWord && !occursIn(of, text, scene))) return undefined;
      scene.cost -= column.kind === 'term' ? 1.5 : 0.5;
      const isAsked =
        column.kind === 'entity' || !(before.some(isNoun) || after.some((item) => isNoun(item) && leads(item, 'owns')));
      return isAsked
        ? [column, inPlaceOf({ ...column, lead: ['that'], modifiers: undefined }, matching(of, text, mode))]
        : matching(of, text, mode);
    },
  ),
  rule(
    'a column that does not hold text',
    [['term', 'entity'], 'not', 'match', ['raw', 'quoted']],
    ([column, not, { mode }, { text }], scene, { before }) => {
      const of = searchable(column, scene);
      if (!of) return undefined;
      scene.cost -= 1.5;
      return [
        ...(column.kind === 'entity' || !before.some(isNoun) ? [column] : []),
        not,
        inPlaceOf({ ...not, lead: [] }, matching(of, text, mode)),
      ];
    },
  ),
  rule('a column that has a quotation', ['term', 'quoted'], ([column, text], scene) => {
    const of = searchable(column, scene);
    return of && leads(text, 'with') && leads(column, 'with', 'that') && matching(of, text.text);
  }),
  rule('other text in the same column', ['condition', 'quoted'], ([first, text]) => {
    const { condition } = first;
    return (
      condition.kind === 'match' &&
      leads(text, 'or', 'and') && [first, inPlaceOf(text, asCondition({ ...condition, text: text.text }))]
    );
  }),
];
