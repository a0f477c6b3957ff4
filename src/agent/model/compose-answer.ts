import { parse } from 'node:path';
import { isRun } from '../../code/outcome.ts';
import type { Cell } from '../../protocol/answer.ts';
import { CODE_TOOLS } from '../../protocol/code.ts';
import { escapeMarkdown } from '../../protocol/markdown.ts';
import { SCHEMA_TOOL, SQL_TOOL, SUMMARY_TOOL } from '../../protocol/tool-call.ts';
import type { ToolResult } from '../../tools/define-tool.ts';
import { HARMLESS_TOOLS } from '../agents/built-in.ts';
import { literalsOf, sqlOf } from '../call-literals.ts';
import { listingsOf } from '../custom-code/report-run.ts';
import { firstRows } from '../data-agent/present-query.ts';
import { type Evidence, unverifiedIn } from '../numbers/evidence.ts';
import { holdsPhrase } from '../privacy/disclosure.ts';
import { withoutPlaceholders } from '../privacy/placeholders.ts';
import { tablesNamed } from '../sql-tokens.ts';
import type { Outcome } from '../turn.ts';
import { WORDING } from '../wording.ts';
import type { AgentRun } from './agent-run.ts';
import { givesUp } from './evaluate.ts';
import type { Finding } from './run-call.ts';
import { evidenceOf, standingEvidence } from './trace-figures.ts';

const MOST_SHOWN = 6;
const SIDE_TOOLS = [...HARMLESS_TOOLS, SCHEMA_TOOL, SUMMARY_TOOL];

/** An agent's work as an answer: its text filled in and checked, and the results that the text rests on. */
export function composeAnswer(run: AgentRun): Outcome {
  const { inquiry, agent, choices } = run;
  const { desk, disclosure, workspace } = inquiry;
  const { language } = desk.turn;
  const { placeholders } = disclosure;
  const say = WORDING[language];
  const findings = run.findings.flat();
  const standing = standingEvidence(inquiry);
  const evidence = evidenceOf(findings, standing, inquiry);
  const shown = choices ? [] : findingsToShow(run, standing, evidence);
  const [main] = shown;
  const misnamed = choices ? undefined : run.misnamedAverage(run.text);
  const unverified = [
    ...unverifiedIn(withoutPlaceholders(run.text), [...standing, ...evidence.values()]),
    ...placeholders.unknownIn(run.text),
    ...(misnamed?.figures ?? []),
  ];
  const status = statusOf(run, main);
  const text = run.text
    ? placeholders.fillMarkdown(run.text, language)
    : main
      ? `${say.foundSoFar} ${main.result.text}`
      : say.noReply;
  const disclaimers = [...new Set(run.agents)].flatMap(({ disclaimer }) =>
    disclaimer && (status === 'answered' || (status === 'declined' && run.ending === 'limit'))
      ? escapeMarkdown(typeof disclaimer === 'string' ? disclaimer : disclaimer[language])
      : [],
  );
  const used = shown.flatMap(({ result }) =>
    tablesNamed(result.sql ?? '', workspace.catalog.tables).map(({ name }) => name),
  );
  const endings = {
    limit: say.limit(run.assignment.rounds.limit),
    stuck: say.stuck,
    length: say.cutShort,
    filtered: say.filtered,
  };
  const notes = [
    ...(run.ending ? [endings[run.ending]] : []),
    ...(misnamed ? [say.averageOnly] : []),
    ...shown.flatMap(({ unmatched }) => unmatched.map(({ column, value }) => say.unmatched(column, value))),
    ...run.denied.map((tool) => (CODE_TOOLS.includes(tool) ? say.codeDenied : say.denied(tool))),
    ...shown.flatMap(({ result }) => result.notes ?? []),
    ...(used.length ? desk.loadNotes(workspace.catalog, used) : []),
  ];
  const consulted = findings.flatMap(({ result }) => result.citations ?? []);
  const named = consulted.filter(({ source }) => text.includes(parse(source).name));
  const citations = named.length || status !== 'answered' ? named : consulted;
  const results = shown.flatMap(({ result: { artifacts = [], sql } }) =>
    // A table that neither SQL nor a handle gives again is all that anyone can get of it.
    artifacts.map((one) => (one.kind === 'table' && (sql ?? one.handle) ? firstRows(one, desk.turn.maxRows) : one)),
  );
  // Code that showed nothing may have set the variables of code that did.
  const runs = choices ? [] : findings.filter(({ result }) => isRun(result));
  const result: ToolResult = {
    status,
    text: [text, ...disclaimers].join('\n\n'),
    reading: main?.result.reading,
    sql: main?.result.sql,
    artifacts: [...results, ...listingsOf(runs.map(({ call }) => call))],
    notes: [...new Set(notes)],
    suggestions: choices
      ?.filter((choice) => !placeholders.unknownIn(choice).length)
      .map((choice) => placeholders.fillText(choice)),
    unverified: [...new Set(unverified)],
    citations: [...new Map(citations.map((citation) => [JSON.stringify(citation), citation])).values()],
    agent: agent.name,
    model: inquiry.model,
  };
  const hasCopiedValue = shown.some((finding) => copiesValue(finding, run));
  return {
    result,
    record: {
      calls: [...new Set([...shown, ...runs])].map(({ call }) => call),
      hasCopiedValue,
      transcript: run.transcript(),
    },
  };
}

function statusOf(run: AgentRun, main: Finding | undefined): ToolResult['status'] {
  const { choices, text, denied, failed, findings } = run;
  if (choices) return 'clarify';
  if (!text && !main) return 'failed';
  // What it had found by then is shown, but no one can say that it answers the question.
  if (run.ending === 'limit' || !text) return 'declined';
  const isBare = findings.flat().every(({ tool }) => tool.name === SCHEMA_TOOL);
  const opensByGivingUp = givesUp(text.split(/(?<=[.。!])\s|\n/, 1)[0] ?? '') && !/\d|\{\{/.test(text);
  // With every query failed, whatever the text says of the data is a guess.
  const lacksData = denied.length > 0 || failed.some((tool) => tool === SQL_TOOL || CODE_TOOLS.includes(tool));
  return opensByGivingUp || (isBare && (givesUp(text) || lacksData)) ? 'declined' : 'answered';
}

/** The last round's results, the very last first, and any earlier one that the text needs or that is an analysis. */
function findingsToShow(run: AgentRun, standing: Evidence[], evidence: Map<Finding, Evidence>): Finding[] {
  const { text, inquiry } = run;
  const rounds = run.findings.map((round) => round.filter(({ result }) => result.artifacts?.length));
  const substantial = rounds.map((round) => round.filter(({ tool }) => !SIDE_TOOLS.includes(tool.name)));
  const candidates = substantial.flat().length
    ? substantial
    : rounds.map((round) => round.filter(({ tool }) => tool.name === 'calculate'));
  const shown = (candidates.findLast((round) => round.length > 0) ?? []).toReversed();
  const cited = Object.keys(inquiry.disclosure.placeholders.usedIn(text));
  const unexplained = (findings: Finding[]): number =>
    unverifiedIn(withoutPlaceholders(text), [standing[0] ?? {}, ...findings.map((one) => evidence.get(one) ?? {})])
      .length + cited.filter((number) => !findings.some(({ told }) => told.includes(`{{v${number}}}`))).length;
  for (const finding of candidates.flat().toReversed()) {
    if (shown.includes(finding) || shown.length >= MOST_SHOWN) continue;
    const isOwnKind = sqlOf(finding.call) === undefined && !shown.some(({ tool }) => tool === finding.tool);
    const isAnalysis = isOwnKind && finding.result.artifacts?.some(({ kind }) => kind !== 'table');
    if (isAnalysis || unexplained([...shown, finding]) < unexplained(shown)) shown.push(finding);
  }
  return shown.slice(0, MOST_SHOWN);
}

/** Whether a call filters on what an earlier result picked, such as the top customer, and not on the user's words. */
function copiesValue(finding: Finding, { findings, inquiry }: AgentRun): boolean {
  const all = findings.flat();
  // A listing of a column's values only shows how they are spelled.
  const picks = all
    .slice(0, all.indexOf(finding))
    .filter(
      ({ call }) =>
        /\b(order\s+by|max|min|avg|sum|having)\b/i.test(sqlOf(call) ?? '') &&
        !/^\s*select\s+distinct\b/i.test(sqlOf(call) ?? ''),
    );
  const cells: Cell[] = [...picks.map(({ result }) => result), ...inquiry.past.slice(-4).map(({ answer }) => answer)]
    .flatMap(({ artifacts = [] }) => artifacts)
    .flatMap((artifact) => (artifact.kind === 'table' ? artifact.rows.flat() : []));
  const said = [inquiry.question, ...inquiry.past.flatMap(({ question }) => question ?? [])].join('\n').toLowerCase();
  return literalsOf(finding.call).some(({ value, isText }) => {
    if (holdsPhrase(said, value.toLowerCase()) || inquiry.disclosure.isSchemaName(value)) return false;
    if (isText) return cells.includes(value) && !inquiry.disclosure.isUsersOwn(value);
    const number = Number(value);
    return (
      ![0, 1, 2, 100].includes(number) &&
      cells.some((cell) => typeof cell === 'number' && Math.abs(cell - number) <= Math.abs(cell) / 1000)
    );
  });
}
