import type { Catalog, Column, Table } from '../src/protocol/catalog.ts';

const AREAS = 'retail wholesale fleet campus clinic harbour studio factory garden museum'.split(' ');
const THINGS = `invoice shipment contract ticket visit payment supplier vehicle lesson booking
  claim repair survey device permit recipe campaign account parcel licence`.split(/\s+/);
const QUALITIES = 'gross net planned actual opening closing annual local'.split(' ');
const AMOUNTS = 'amount cost weight duration volume margin fee tax height distance score'.split(' ');
const KINDS = 'status region priority channel grade tier colour'.split(' ');
const VALUES = 'Amber Birch Cedar Delta Ember Fjord Grove Haven Iris Jade Kelp Larch'.split(' ');
const ROWS = 10_000;

/** 200 tables of 25 columns, whose names overlap as a warehouse's do. Each area's tables form a tree of keys. */
export function wideCatalog(): Catalog {
  const catalog: Catalog = { tables: [], relationships: [] };
  for (const area of AREAS) {
    for (const [index, thing] of THINGS.entries()) {
      const parent = index ? THINGS[(index - 1) >> 1] : 'branch';
      catalog.tables.push(table(`${area}_${thing}`, thing, `${parent}_id`, catalog.tables.length));
      const key = (name: string | undefined) => ({ table: `${area}_${name}`, columns: [`${parent}_id`] });
      if (index) catalog.relationships.push({ from: key(thing), to: key(parent), origin: 'declared' });
    }
  }
  return catalog;
}

function table(name: string, thing: string, foreignKey: string, seed: number): Table {
  const column = (
    label: string,
    type: Column['type'],
    role: Column['role'],
    stats: Partial<Column['stats']>,
  ): Column => ({
    name: label,
    type,
    role,
    ...(role === 'measure' && { aggregate: 'sum' }),
    stats: { exact: true, present: ROWS, missing: 0, distinct: ROWS, values: [], ...stats },
  });
  const measures = Array.from({ length: 15 }, (_, at) => {
    const label = `${QUALITIES[(seed + at) % QUALITIES.length]}_${AMOUNTS[(seed + at) % AMOUNTS.length]}`;
    return column(label, 'decimal', 'measure', { min: 0, max: 5000 });
  });
  const categories = KINDS.map((kind, at) => {
    const values = VALUES.map((value) => `${value} ${kind} ${(seed + at) % 40}`);
    return column(kind, 'text', 'category', { distinct: values.length, values });
  });
  const columns = [
    column(`${thing}_id`, 'integer', 'id', { min: 1, max: ROWS }),
    column(foreignKey, 'integer', 'id', { min: 1, max: ROWS, distinct: 900 }),
    column('created_date', 'date', 'time', { min: '2022-01-01', max: '2025-12-31', distinct: 1400 }),
    ...measures,
    ...categories,
  ];
  return {
    name,
    source: 'generated',
    rowCount: ROWS,
    rowCountExact: true,
    primaryKey: [`${thing}_id`],
    columns,
    notes: [],
  };
}
