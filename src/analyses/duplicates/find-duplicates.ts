import { quoteName } from '../../data/sql-text.ts';
import { sumOf } from '../../numerics/moments.ts';
import { type Column, ownColumns } from '../../protocol/catalog.ts';
import { nameMaker } from '../../query/sql-text.ts';
import type { ToolContext, ToolResult } from '../../tools/define-tool.ts';
import { HEADINGS } from '../describe/headings.ts';
import { counted, percent, whole } from '../describe/prose.ts';
import { formatOf } from '../describe/subject.ts';
import { integer, text } from '../inference/figures.ts';
import { barChart } from '../inference/plots.ts';
import { type Finding, Study } from '../inference/study.ts';
import type { DuplicatesInput } from './duplicates.ts';

/** `extra` rows repeat an earlier one; `sets` are the different rows that are repeated. */
export type Repeats = { rows: number; extra: number; sets: number; bySize: [copies: number, sets: number][] };

const MAX_SIZES = 100_000;
const MAX_BARS = 8;

/** One row for each combination of values. In a key, missing values do not repeat each other. */
function groupedSql(study: Study, columns: Column[], isKey: boolean, copies: string): string {
  const names = columns.map(({ name }) => quoteName(name));
  const present = isKey ? `\nWHERE ${names.map((name) => `${name} IS NOT NULL`).join(' OR ')}` : '';
  return `SELECT ${names.join(', ')}, count(*) AS ${copies}\nFROM ${study.from(columns)}${present}\nGROUP BY ${names.join(', ')}`;
}

function copiesName(study: Study, columns: Column[]): string {
  return quoteName(nameMaker(columns.map(({ name }) => name))(study.say('copies', '出现次数')));
}

export async function countRepeats(study: Study, columns: Column[], isKey = false): Promise<Repeats> {
  const copies = copiesName(study, columns);
  const { rows } = await study.fetch(
    `SELECT ${copies}, count(*) FROM (${groupedSql(study, columns, isKey, copies)}) AS sets GROUP BY 1 ORDER BY 1`,
    MAX_SIZES,
  );
  const bySize = rows.map((row) => row.map(Number) as [number, number]);
  return {
    rows: sumOf(bySize, ([size, sets]) => size * sets),
    extra: sumOf(bySize, ([size, sets]) => (size - 1) * sets),
    sets: sumOf(bySize, ([size, sets]) => (size > 1 ? sets : 0)),
    bySize,
  };
}

/** The column that numbers the rows, which would make a row that was entered twice look new. */
export function ownKey({ table }: Study): Column | undefined {
  const key = table.columns.find(({ role, stats }) => role === 'id' && stats.distinct >= 0.95 * stats.present);
  return table.columns.length > 3 ? key : undefined;
}

async function tellRepeats(
  study: Study,
  columns: Column[],
  isKey: boolean,
  repeats: Repeats,
  sentences: string[],
): Promise<Finding> {
  const copies = copiesName(study, columns);
  const order = columns.flatMap(({ type }, at) => (type === 'other' || at > 7 ? [] : [`, ${at + 1}`])).join('');
  const sql = `${groupedSql(study, columns, isKey, copies)}\nHAVING count(*) > 1\nORDER BY ${columns.length + 1} DESC${order}`;
  const result = await study.fetch(sql, study.work.maxRows);
  const repeated = repeats.bySize.filter(([size]) => size > 1);
  const times = (size: number, more = ''): string =>
    study.say(`${whole(size)} times${more && ' or more'}`, `${whole(size)} 次${more && '及以上'}`);
  const [next] = repeated[MAX_BARS] ?? [];
  const bars = [
    ...repeats.bySize.filter(([size]) => size === 1).map(([, sets]) => [study.say('once', '1 次'), sets]),
    ...repeated.slice(0, MAX_BARS).map(([size, sets]) => [times(size), sets]),
    ...(next ? [[times(next, 'more'), sumOf(repeated.slice(MAX_BARS), ([, sets]) => sets)]] : []),
  ];
  const what = isKey ? study.say('values', '取值个数') : HEADINGS[study.language].rows;
  return {
    sentences,
    tables: [{ ...study.preview(result, columns.map(formatOf)), rowCount: repeats.sets, truncated: result.truncated }],
    sql,
    chart: barChart(
      [text(study.say('occurring', '出现次数')), integer(what)],
      bars,
      isKey ? columns : [],
      study.language,
    ),
  };
}

async function search(study: Study, named: Column[]): Promise<Finding> {
  const isKey = named.length > 0;
  const columns = isKey ? named : ownColumns(study.table);
  const repeats = await countRepeats(study, columns, isKey);
  const { rows, extra, sets } = repeats;
  if (!rows)
    return named[0] && !study.isFiltered && study.table.rowCount ? study.hasNoValues(named[0]) : study.isEmpty();
  const metrics = { rows, duplicate_rows: extra };
  const [where, zhWhere] = isKey
    ? [`the ${study.names(named)} of an earlier row`, `的${study.names(named)}与前面的行重复`]
    : ['an earlier row in every column', '与前面的行完全相同'];
  if (extra) {
    const share = percent(extra / rows, study.language);
    const sentence = study.say(
      `${whole(extra)} of ${counted(rows, 'row')} (${share}) ${extra > 1 ? 'repeat' : 'repeats'} ${where}: ${counted(sets, isKey ? 'value' : 'row')} ${sets > 1 ? 'occur' : 'occurs'} more than once.`,
      `${whole(rows)} 行中有 ${whole(extra)} 行（${share}）${zhWhere}，涉及 ${whole(sets)} 组。`,
    );
    return { ...(await tellRepeats(study, columns, isKey, repeats, [sentence])), metrics };
  }
  const none = study.say(
    `There are no duplicates: none of the ${counted(rows, 'row')} repeats ${where}.`,
    `没有重复：${whole(rows)} 行中没有任何一行${zhWhere}。`,
  );
  const key = isKey ? undefined : ownKey(study);
  const others = columns.filter((column) => column !== key);
  const alike = key && (await countRepeats(study, others));
  if (!key || !alike?.extra)
    return {
      sentences: [none],
      tables: [await study.tabulate([integer(study.say('duplicate rows', '重复行数'))], [[0]])],
      metrics,
    };
  const name = study.names([key]);
  const apart = study.say(
    `Apart from ${name}, though, ${counted(alike.extra, 'row')} ${alike.extra > 1 ? 'repeat' : 'repeats'} another; the table lists them.`,
    `但若不看${name}，有 ${whole(alike.extra)} 行与其他行相同，见下表。`,
  );
  return { ...(await tellRepeats(study, others, false, alike, [none, apart])), metrics };
}

export function findDuplicates(input: DuplicatesInput, context: ToolContext): Promise<ToolResult> {
  const study = new Study(input, context, input.columns);
  const named = [...new Set(input.columns?.map((name) => study.column(name)))];
  const what = study.list(named);
  study.title = study.say(`Rows that agree in ${what || 'every column'}`, `${what || '所有列'}都相同的行`);
  return study.conclude(() => search(study, named));
}
