import { SCHEMA_TOOL, type ToolCall } from '../../protocol/tool-call.ts';
import { sqlOf } from '../call-literals.ts';
import { withoutPlaceholders } from '../privacy/placeholders.ts';
import { isIdentifier, isOneOf, meaningfulTokens } from '../sql-tokens.ts';
import { figuresIn } from './figures.ts';

/** `figures` are those that the text gives under the wrong name. */
export type Misnamed = { figures: string[] };

const QUANTILE = /median|percentile|quartile|中位|分位/i;
const AVERAGE = /\b(average|mean)s?\b|平均|均值/i;
/** A median can also be picked out by its place among sorted rows. */
const FINDS_QUANTILE =
  /median|percentile|quartile|quantile|中位|分位|^(row_number|ntile|percent_rank|cume_dist|offset)$/i;

/** Whether a text speaks of a median or a percentile, or answers for one, when the calls took only averages. */
export function misnamedAverage(text: string, question: string, findings: { call: ToolCall }[]): Misnamed | undefined {
  const sentences = withoutPlaceholders(text).split(/(?<=[.!?])\s|[。！？\n]/);
  const claims = sentences.filter((sentence) => QUANTILE.test(sentence) && !AVERAGE.test(sentence));
  const passesAsAnswer = text !== '' && QUANTILE.test(question) && !AVERAGE.test(text);
  if ((claims.length === 0 && !passesAsAnswer) || !tookOnlyAverages(findings.map(({ call }) => call))) return undefined;
  return { figures: claims.flatMap(figuresIn).flatMap(({ text, isOfDate }) => (isOfDate ? [] : text)) };
}

function tookOnlyAverages(calls: ToolCall[]): boolean {
  const queries = calls.filter(({ tool }) => tool !== SCHEMA_TOOL && tool !== 'load_tools').map(sqlOf);
  // Any other tool may have given a median.
  if (queries.includes(undefined)) return false;
  const tokens = queries.flatMap((sql) => meaningfulTokens(sql ?? ''));
  // "AVG(x) AS median" only says so, whereas a column that is read, such as median_age, holds medians.
  const aliases = tokens.filter((_, at) => isOneOf(tokens[at - 1], 'as')).map(({ value }) => value);
  const findsQuantile = tokens.some(
    (token, at) =>
      (isIdentifier(token) || token.kind === 'text') &&
      FINDS_QUANTILE.test(token.value) &&
      (isOneOf(tokens[at + 1], '(') || !aliases.includes(token.value)),
  );
  return !findsQuantile && tokens.some((token, at) => isOneOf(token, 'avg', 'mean') && isOneOf(tokens[at + 1], '('));
}
