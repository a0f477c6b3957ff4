import { type Command, InvalidArgumentError, Option } from 'commander';
import { z } from 'zod';
import { explainIssue, plainMessages } from '../../config/explain-issue.ts';
import { type LoadOptions, loadOptionsSchema } from '../../protocol/load-options.ts';
import { problemLine } from '../../protocol/problem.ts';

const FLAGS = Object.entries(loadOptionsSchema.shape).map(([key, field]) => ({
  key,
  option: toOption(key, field.unwrap()),
}));

/** One flag for each load override: `skip_rows` is `--skip-rows`. */
export function addLoadFlags(command: Command): void {
  for (const { option } of FLAGS) command.addOption(option);
}

export function loadOptionsOf(flags: Record<string, unknown>): LoadOptions | undefined {
  const given = FLAGS.map(({ key, option }) => [key, flags[option.attributeName()]]).filter(
    ([, value]) => value !== undefined,
  );
  return given.length ? Object.fromEntries(given) : undefined;
}

function toOption(key: string, schema: z.ZodType): Option {
  const { placeholder, detail, parse } = readerFor(schema);
  const description = `${schema.description?.replace(/^./, (first) => first.toLowerCase())}${detail}`;
  return new Option(`--${key.replaceAll('_', '-')} <${placeholder}>`, description).argParser((text, earlier) => {
    const parsed = schema.safeParse(parse(text, earlier), { error: plainMessages });
    if (parsed.success) return parsed.data;
    const { fault, candidates } = explainIssue(schema, parsed.error.issues);
    throw new InvalidArgumentError(problemLine({ code: 'usage', message: `It ${fault}.`, candidates }));
  });
}

type Reader = { placeholder: string; detail: string; parse(text: string, earlier: unknown): unknown };

function readerFor(schema: z.ZodType): Reader {
  if (schema instanceof z.ZodNumber) {
    return { placeholder: 'n', detail: '', parse: (text) => (text.trim() ? Number(text) : text) };
  }
  if (schema instanceof z.ZodEnum) return { placeholder: schema.options.join('|'), detail: '', parse: (text) => text };
  if (schema instanceof z.ZodArray) {
    return {
      placeholder: 'text',
      detail: '; repeatable',
      parse: (text, earlier = []) => [...(earlier as string[]), text],
    };
  }
  if (schema instanceof z.ZodRecord) return { placeholder: 'name=value', detail: '; repeatable', parse: addPair };
  // A tab is hard to type in a shell.
  return { placeholder: 'text', detail: '', parse: (text) => (text === '\\t' ? '\t' : text) };
}

function addPair(text: string, earlier: unknown): Record<string, string> {
  const split = text.lastIndexOf('=');
  if (split < 1) throw new InvalidArgumentError('Write it as name=value.');
  return { ...(earlier as object), [text.slice(0, split)]: text.slice(split + 1) };
}
