import { describe, expect, it } from 'vitest';
import { decideReadings } from './decide-readings.ts';
import { Evidence } from './evidence.ts';
import { converterFor } from './reading.ts';

/** Each column is its values, joined by `|`. The result is that of the first. */
function read(columns, { delimiter = ',', name = 'x' } = {}) {
  const witnesses = [columns].flat().map((column, at) => {
    const evidence = new Evidence();
    for (const value of column.split('|')) evidence.add(value);
    return { name: at ? `other${at}` : name, evidence };
  });
  const { readings, notes } = decideReadings(witnesses, {}, delimiter);
  const values = [columns].flat()[0].split('|').map(converterFor(readings[0])).join('|');
  return { ...readings[0], values, notes: notes.join(' ') };
}

describe('numbers', () => {
  it.each([
    ['1,234.50|12', '1234.5|12'],
    ['1.234,50|12', '1234.5|12'],
    ['1 234,5|12\u202f000', '1234.5|12000'],
    ["1'234.5|1’000", '1234.5|1000'],
    ['12,34,567|1,000', '1234567|1000'],
    ['1.200.000|1.500', '1200000|1500'],
    ['0,125|1,500', '0.125|1.5'],
    ['$1,234.50|($42.00)|-$3|$-4|$ (5)|$ -|7', '1234.5|-42|-3|-4|-5|0|7'],
    ['12,50 €|-3,00 €|5,- €', '12.5|-3|5'],
    ['\\1,200|-\\300', '1200|-300'],
    ['CHF 12.–|CHF 5.50', '12|5.5'],
    ['USD 5|6 USD', '5|6'],
    ['¥1,200|￥３００', '1200|300'],
    ['12%|7.5 %|-3%|(1%)', '0.12|0.075|-0.03|-0.01'],
    ['−5|5-|(5)|+5|5 CR|–5', '-5|-5|-5|5|-5|-5'],
    ['.5|-.25|3.', '0.5|-0.25|3'],
    ['1.5E+3|2e-2|1E5', '1500|0.02|100000'],
    ['5 kg|7.5kg', '5|7.5'],
    ['1|n/a|NA|-|#DIV/0!|null|?', '1||||||'],
    ['1234567890123456.78|0.01', '1234567890123456.78|0.01'],
  ])('%s', (written, values) => {
    expect(read(written)).toMatchObject({ kind: 'number', values });
  });

  it.each([
    ['1|2.0', 'BIGINT'],
    ['1|2.25', 'DECIMAL(18,2)'],
    ['12345678901234567890', 'DECIMAL(38,0)'],
    ['0.30000000000000004|1.5', 'DOUBLE'],
    ['1.000000000000000001', 'DECIMAL(38,18)'],
    ['6.02e+23', 'DOUBLE'],
  ])('holds %s as %s', (written, sqlType) => {
    expect(read(written).sqlType).toBe(sqlType);
  });

  it('lets another column settle the decimal mark', () => {
    expect(read(['1.500|2.250', '0,5|1,25'], { delimiter: ';' }).values).toBe('1500|2250');
    expect(read(['1.500|2.250', '0.5|1.25'], { delimiter: ';' }).values).toBe('1.5|2.25');
  });

  it('says so where nothing settles it', () => {
    expect(read('1.500|87', { delimiter: ';' })).toMatchObject({
      values: '1500|87',
      notes: expect.stringContaining('ambiguous'),
    });
    expect(read('1,234|5,678', { delimiter: '\t' })).toMatchObject({
      values: '1234|5678',
      notes: expect.stringContaining('ambiguous'),
    });
    expect(read('28.801|30.332')).toMatchObject({ values: '28.801|30.332', notes: '' });
  });
});

describe('text', () => {
  it.each([
    '02134|10001',
    '1E5|2E3',
    'F|T',
    'NA|ZA|KE',
    'NA|EMEA|APAC',
    '+4712345678',
    '1.2.10|2.0.1',
    '10.0.0.1',
    '3-1|2-2',
    'None|Some',
    'yes|no',
    '2024-01|2024-02',
    '5m|3k',
    '1'.repeat(40),
    '12-34-56|20-45-77',
  ])('%s stays as it is', (written) => {
    expect(read(written)).toMatchObject({ kind: 'text', values: written });
  });

  it.each([
    ['1|2|3|2.0.1', '2.0.1'],
    ['$5|€6', 'mixes units'],
    ['1.5|2,5', 'different decimal marks'],
    ['13/01/2024|01/13/2024', 'both orders'],
    ['2024-01-01|2024-01-02|2024-02-30', '2024-02-30'],
  ])('says why %s is text', (written, note) => {
    expect(read(written)).toMatchObject({ kind: 'text', values: written, notes: expect.stringContaining(note) });
  });

  it('reads marks among words as missing', () => {
    expect(read('Oslo|NA|N/A|-|NULL').values).toBe('Oslo||||');
    expect(read('M|F|NA').values).toBe('M|F|');
    expect(read('+|-').values).toBe('+|-');
  });
});

describe('dates and times', () => {
  it.each([
    '2024-03-25',
    '2024/3/25',
    '2024.03.25',
    '25/03/2024',
    '3/25/2024',
    '3/25/24',
    '25.03.2024',
    '25. 3. 2024',
    '25-03-2024',
    '25 Mar 2024',
    '25-Mar-24',
    '25MAR2024',
    'Mar 25, 2024',
    'March 25th, 2024',
    'Monday, March 25, 2024',
    'Mon 25 Mar 2024',
    'Mon 25/03/2024',
    '25. März 2024',
    '25 mars 2024',
    '25 de marzo de 2024',
    '2024年3月25日',
    '2024년 3월 25일',
    '2024-Mar-25',
    '25 marca 2024',
    '25 марта 2024 г.',
  ])('%s', (written) => {
    expect(read(written)).toMatchObject({ sqlType: 'DATE', values: '2024-03-25' });
  });

  it.each([
    '2024-03-25T21:05:00',
    '2024-03-25 21:05',
    '2024-03-25T21:05:00.000Z',
    '2024-03-26T02:35:00+05:30',
    '2024-03-25 17:05:00 -0400',
    '3/25/2024 9:05 PM',
    '25.03.2024, 21:05 Uhr',
    'Mar 25, 2024 at 9:05pm',
    'Mon, 25 Mar 2024 21:05:00 GMT',
    '2024/3/25 下午9:05:00',
    '25MAR2024:21:05:00',
    '25.03.2024 21.05',
    '25-MAR-24 09.05.00.000000 PM',
    '2024/03/25 10:05:00 PM GMT+1',
    'Mon Mar 25 21:05:00 UTC 2024',
    '20240325T210500',
  ])('%s', (written) => {
    expect(read(written)).toMatchObject({ sqlType: 'TIMESTAMP', values: '2024-03-25 21:05:00' });
  });

  it('reads times of day', () => {
    expect(read('9:05|12:30 AM|23:59:59')).toMatchObject({ sqlType: 'TIME', values: '09:05:00|00:30:00|23:59:59' });
  });

  it('reads bare numbers as dates only under a name that says so', () => {
    expect(read('45376', { name: 'Order Date' }).values).toBe('2024-03-25');
    expect(read('20240325', { name: 'date' }).values).toBe('2024-03-25');
    for (const name of ['salary', 'sales to date', 'visitors per day'])
      expect(read('45376', { name }).kind).toBe('number');
  });

  it('leaves an open order undecided, unless the table settles it', () => {
    expect(read('03/04/2024|05/06/2024')).toMatchObject({ kind: 'text', undecided: '03/04/2024' });
    expect(read(['03/04/2024', '25/04/2024']).values).toBe('2024-04-03');
    expect(read('24/03/25|24/11/02').kind).toBe('text');
    expect(read('03.04.2024').values).toBe('2024-04-03');
  });
});
