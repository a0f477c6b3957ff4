import type { CellLabels } from '../../protocol/chart-theme.ts';
import type { Channel, Encoder, Spec } from './encoder.ts';
import type { Drawing } from './fold-measures.ts';
import { bottomCategories, labelWidthOf, type Size, sideCategories, type View } from './marks.ts';
import { widestText } from './text-width.ts';
import { distinctCells, largestMagnitude, numbersOf, toNumber } from './variable.ts';

const LABELLED_CELL_WIDTH = 38;

function compact(amount: number, { value }: Drawing, encoder: Encoder): string {
  const digits = Math.abs(amount) < 1 ? { maximumFractionDigits: 2 } : { maximumSignificantDigits: 3 };
  const style = value.format === 'percent' ? 'percent' : 'decimal';
  const rounding = style === 'percent' ? { maximumSignificantDigits: 2 } : digits;
  return amount.toLocaleString(encoder.language, { notation: 'compact', style, signDisplay: 'negative', ...rounding });
}

export function heatmapView(drawing: Drawing, encoder: Encoder, size: Size): View {
  const { x, value, color = x, rows } = drawing;
  const amounts = numbersOf(rows, value);
  const [low, high] = [Math.min(...amounts), Math.max(...amounts)];
  const reach = value.reach ?? (low < 0 && high > 0 ? largestMagnitude(amounts) : undefined);
  const strength = (amount: number): number => (reach ? Math.abs(amount) / reach : (amount - low) / (high - low));
  const across = distinctCells(rows, x).length;
  const down = distinctCells(rows, color).length;
  const natural = across * Math.min(110, Math.max(70, widestText(encoder.labels(x).values()) + 12));
  const width = Math.min(size.width, natural);
  const labelWidth = labelWidthOf(color, encoder);
  const side = (channel: Channel, scale?: unknown): Spec => ({
    ...channel,
    axis: { ...(channel.axis as Spec), domain: false },
    scale: { ...(scale as Spec), paddingInner: 0.04 },
  });
  const cellLabels: CellLabels = {
    text: encoder.column('cell label', 'label', (row) => {
      const amount = toNumber(row[value.index]);
      return amount === null ? '' : compact(amount, drawing, encoder);
    }),
    strong: encoder.column('cell strength', 'strong', (row) => strength(Number(row[value.index])) > 0.68),
    minWidth: across * LABELLED_CELL_WIDTH,
  };
  return {
    mark: { type: 'rect' },
    width,
    height: down * (down > 12 ? 22 : 38),
    usermeta: { labelWidth, maxWidth: natural + labelWidth + 120, cellLabels },
    encoding: {
      x: side(bottomCategories(x, encoder, width)),
      y: side(sideCategories(color, encoder), encoder.seriesCategory(color).scale),
      color: {
        ...encoder.quantity(value),
        legend: encoder.guide(value),
        scale: reach ? { domain: [-reach, reach], domainMid: 0, nice: true } : { nice: true },
      },
    },
  };
}
