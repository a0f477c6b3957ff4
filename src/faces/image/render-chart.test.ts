import { describe, expect, it } from 'vitest';
import { rasterize } from './rasterize.ts';
import { renderChart } from './render-chart.ts';

const bars = (values) => ({
  mark: 'bar',
  data: { values },
  encoding: { x: { field: 'name', type: 'nominal' }, y: { field: 'size', type: 'quantitative' } },
});
const svgOf = async (spec) => new TextDecoder().decode(await renderChart(spec, 'svg'));

describe('renderChart', () => {
  it('writes SVG in which text stays text', async () => {
    const svg = await svgOf(
      bars([
        { name: '<script>', size: 1 },
        { name: '华南', size: 2 },
      ]),
    );
    expect(svg).toContain('&lt;script&gt;');
    expect(svg).toContain('华南');
    expect(svg).not.toContain('<script');
  });

  it('writes a PNG at twice the size', async () => {
    const spec = { mark: 'point', data: { values: [{}] }, width: 100, height: 50, autosize: 'none', padding: 0 };
    const png = Buffer.from(await renderChart(spec, 'png'));
    expect([png.toString('latin1', 1, 4), png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual(['PNG', 200, 100]);
  });

  it('refuses to load data', async () => {
    await expect(svgOf({ ...bars([]), data: { url: 'rows.json' } })).rejects.toMatchObject({ code: 'chart_address' });
  });

  it('refuses a PNG whose text no font can draw', async () => {
    const svg = await svgOf(bars([{ name: '华南', size: 2 }]));
    expect(() => rasterize(svg, { loadSystemFonts: false })).toThrow(/No installed font/);
  });

  it('still refuses a letter after others were drawn, and each time', async () => {
    const plain = await svgOf(bars([{ name: 'North', size: 2 }]));
    expect(rasterize(plain)).toEqual(rasterize(plain));
    expect(() => rasterize(plain, { loadSystemFonts: false })).toThrow(/No installed font/);
    // Tangut Components, which no usual font has.
    const rare = plain.replace('>North<', '>North \u{18AF0}<');
    for (const svg of [rare, rare]) expect(() => rasterize(svg)).toThrow(/No installed font/);
  });
});
