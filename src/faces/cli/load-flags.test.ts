import { Command } from 'commander';
import { expect, test } from 'vitest';
import { loadOptionsSchema } from '../../protocol/load-options.ts';
import { addLoadFlags, loadOptionsOf } from './load-flags.ts';

function parse(...argv: string[]) {
  const command = new Command().exitOverride().configureOutput({ outputError: () => undefined });
  addLoadFlags(command);
  return loadOptionsOf(command.parse(argv, { from: 'user' }).opts());
}

test('every load override has a flag', () => {
  const argv = String.raw`--encoding gbk --delimiter \t --quote= --skip-rows 2 --header-rows 0 --skip-footer 1 --totals keep
    --decimal , --date-order dmy --missing n/a --missing - --escape backslash --first-year 1920 --sheet Q1 --types zip=text --types a=b=mdy`;
  const options = parse(...argv.split(/\s+/));
  expect(options).toMatchObject({
    delimiter: '\t',
    quote: '',
    header_rows: 0,
    missing: ['n/a', '-'],
    types: { zip: 'text', 'a=b': 'mdy' },
  });
  expect(Object.keys(options)).toEqual(Object.keys(loadOptionsSchema.shape));
});

test('with no flag there are no options, so stored ones stand', () => {
  expect(parse()).toBeUndefined();
});

test.each([
  ['--date-order', 'dym', 'Choices: dmy, mdy, ymd.'],
  ['--skip-rows', '-1', 'must be at least 0'],
  ['--skip-rows', 'two', 'must be a number'],
  ['--types', 'zip', 'name=value'],
  ['--types', 'zip=string', 'Choices: text, integer'],
])('%s %s is refused with the reason', (flag, value, reason) => {
  expect(() => parse(flag, value)).toThrow(reason);
});
