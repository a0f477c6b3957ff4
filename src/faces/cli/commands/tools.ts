import type { Tool } from '../../../tools/define-tool.ts';
import { findTool } from '../../../tools/invoke.ts';
import { listingOf } from '../../list-tool.ts';
import { EXIT } from '../exit-status.ts';
import { hang, pad } from '../print/fit-text.ts';
import { print, printJson, type Screen, screenOf } from '../print/streams.ts';
import type { Run } from '../run.ts';

export async function listTools(run: Run, name: string | undefined): Promise<number> {
  const { tools } = await run.app();
  const chosen = name === undefined ? [...tools.values()] : [findTool(tools, name)];
  const screen = screenOf(process.stdout);
  if (run.flags.json) {
    for (const tool of chosen) await printJson(listingOf(tool));
  } else if (name !== undefined) await print(chosen.flatMap((tool) => toolLines(tool, screen)));
  else {
    const list = definitions(
      chosen.map((tool) => [tool.name, tool.description]),
      screen,
    );
    await print([...list, '', screen.paint('dim', "askwell tools NAME shows a tool's arguments.")]);
  }
  return EXIT.answered;
}

function toolLines(tool: Tool, screen: Screen): string[] {
  const { properties = {}, required = [] } = listingOf(tool).input_schema;
  const fields = Object.entries(properties).map(([field, schema]): [string, string] => {
    const { description, type, enum: choices } = typeof schema === 'object' ? schema : {};
    const facts = [choices?.join(' | ') ?? type ?? 'object', ...(required.includes(field) ? ['required'] : [])];
    return [`  ${field}`, `${description ?? ''} ${screen.paint('dim', `(${facts.join(', ')})`)}`.trim()];
  });
  const examples = tool.examples?.map((example) => `  ${example}`) ?? [];
  return [
    ...definitions([[tool.name, tool.description]], screen),
    ...(fields.length ? ['', 'Arguments:', ...definitions(fields, screen)] : []),
    ...(examples.length ? ['', 'In plain words:', ...examples] : []),
  ];
}

function definitions(entries: [string, string][], { width, paint }: Screen): string[] {
  const size = Math.max(...entries.map(([term]) => term.length)) + 2;
  return entries.flatMap(([term, meaning]) => hang(pad(paint('bold', term), size), meaning, width));
}
