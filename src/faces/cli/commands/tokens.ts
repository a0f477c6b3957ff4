import { conditionsOf } from '../../../data/scope/conditions.ts';
import { groupDigits } from '../../../protocol/format-cell.ts';
import type { Admission, Grant, PersonView } from '../../../protocol/team.ts';
import { MAX_UPLOAD_BYTES } from '../../http/limits.ts';
import { Sources } from '../../http/sources.ts';
import { Team } from '../../http/team/team.ts';
import { UploadFolder } from '../../http/upload-folder.ts';
import { confirm, hasTerminal } from '../confirm.ts';
import { EXIT, usageProblem } from '../exit-status.ts';
import { type Listing, printListing } from '../print/listing.ts';
import { neutralise, print, printJson } from '../print/streams.ts';
import type { Run } from '../run.ts';

type Flags = { tools?: string[] | false; allRows?: boolean; uploadsOnly?: boolean; yes?: boolean };

const TABLES_SHOWN = 8;

const rowsOf = ({ scope }: Grant): string =>
  conditionsOf(scope ?? undefined)
    .map(({ column, values }) => `${column}=${values.join('|')}`)
    .join(', ') || 'all';

const LISTING: Listing<PersonView> = {
  columns: {
    name: ({ name, revoked }) => (revoked ? `${name} (revoked)` : name),
    sources: ({ sources }) => sources.join(', ') || 'uploads only',
    rows: rowsOf,
    tools: ({ tools }) => tools.join(', '),
    'last used (UTC)': ({ lastUsedAt }) => lastUsedAt?.slice(0, 16).replace('T', ' ') ?? 'never',
  },
  empty: 'No one has a token yet. Make one with: askwell tokens add NAME --data SOURCE',
  hint: 'askwell tokens revoke NAME stops one from working.',
};

export async function openTeam(run: Run): Promise<Team> {
  const app = await run.app();
  const uploads = new UploadFolder(app.config.home, app.store, MAX_UPLOAD_BYTES);
  return new Team(app, new Sources(app, uploads, []), uploads);
}

export async function add(run: Run, name: string, flags: Flags): Promise<number> {
  const team = await openTeam(run);
  const added = await team.add(name, changesOf(run, flags), run.work);
  return tell(run, added, [reachOf(added), ...(await scopeWarnings(run, team, added)), ...tokenLines(added.token)]);
}

export async function list(run: Run): Promise<number> {
  await printListing((await openTeam(run)).list(), LISTING, run.flags);
  return EXIT.answered;
}

export async function change(run: Run, name: string, flags: Flags): Promise<number> {
  const changes = changesOf(run, flags);
  if (Object.values(changes).every((value) => value === undefined))
    throw usageProblem({ message: 'Nothing is to be changed.', hint: 'Give --data, --scope or --tools.' });
  const team = await openTeam(run);
  const person = await team.update(name, changes, run.work);
  return tell(run, person, [reachOf(person), ...(await scopeWarnings(run, team, person))]);
}

export async function renew(run: Run, name: string): Promise<number> {
  const person = (await openTeam(run)).renew(name);
  return tell(run, person, [`Any earlier token for ${person.name} has stopped working.`, ...tokenLines(person.token)]);
}

export async function revoke(run: Run, name: string): Promise<number> {
  const person = (await openTeam(run)).revoke(name);
  return tell(run, person, [
    `${person.name}'s token has stopped working. What they stored stays, should you renew it.`,
  ]);
}

export async function remove(run: Run, given: string, { yes }: Flags): Promise<number> {
  const team = await openTeam(run);
  const { name } = team.find(given);
  if (!yes && !hasTerminal())
    throw usageProblem({
      message: `This deletes all that ${name} stored.`,
      hint: 'Add --yes, or use askwell tokens revoke.',
    });
  if (!yes && !(await confirm(`Delete ${name}, and all that they stored?`, run.signal))) return EXIT.held;
  await team.remove(name);
  return tell(run, { name }, [`Deleted ${name}, and all that they stored.`]);
}

function changesOf({ flags: { data, scope } }: Run, { tools, allRows, uploadsOnly }: Flags): Partial<Grant> {
  if (allRows && scope) throw usageProblem({ message: '--all-rows and --scope contradict each other.' });
  if (uploadsOnly && data) throw usageProblem({ message: '--uploads-only and --data contradict each other.' });
  return { sources: uploadsOnly ? [] : data, scope: allRows ? null : scope, tools: tools === false ? [] : tools };
}

function reachOf(person: Admission): string {
  const { name, tables, scope } = person;
  if (tables.length === 0) return `${name} can ask about their own uploads only. --data grants a source.`;
  const shown = tables.map(
    ({ name, rowCount }) => `${name} (${groupDigits(String(rowCount))} ${rowCount === 1 ? 'row' : 'rows'})`,
  );
  return `${name} can ask about ${someTables(shown)}${scope ? `, where ${rowsOf(person)}` : ''}.`;
}

function someTables(names: string[]): string {
  const more = names.length > TABLES_SHOWN ? ` and ${names.length - TABLES_SHOWN} more tables` : '';
  return names.slice(0, TABLES_SHOWN).join(', ') + more;
}

/** A scope that hides a granted table, or every row, is more often a slip than meant. */
async function scopeWarnings(run: Run, { grants }: Team, { scope, sources, tables }: Admission): Promise<string[]> {
  if (!scope || tables.length === 0) return [];
  const granted = sources.flatMap((one) => grants.resolve(one)?.specs ?? []);
  // --scope has become the scope of this process too. Only the owner reads what is found without it.
  const session = (await run.app()).session({ sources: granted }, (services) => ({
    ...services,
    config: { ...services.config, scope: undefined },
  }));
  // The token is made by now, and must be shown whatever happens here.
  const whole = await session.workspace(run.work).catch(() => undefined);
  const hidden = (whole?.catalog.tables ?? [])
    .filter(({ name, unionOf }) => !unionOf && !tables.some((seen) => seen.name === name))
    .map(({ name }) => name);
  const warnings = [
    hidden.length > 0 &&
      `The scope hides ${someTables(hidden)}: a table needs the scope's column, or a key to a table that has it. To show all of one, list it under its source's "shared" in askwell.yaml.`,
    tables.every(({ rowCount }) => rowCount === 0) &&
      'No row is in the scope. Check the spelling and case of its values.',
  ];
  return warnings.filter((warning) => warning !== false);
}

function tokenLines(token: string): string[] {
  return [
    '',
    `  ${token}`,
    '',
    "This token is shown only now. It goes in the web app's sign-in page, or in a Bearer header.",
  ];
}

export async function tell(run: Run, value: object, lines: string[]): Promise<number> {
  run.progress.clear();
  await (run.flags.json ? printJson(value) : print(lines.map(neutralise)));
  return EXIT.answered;
}
