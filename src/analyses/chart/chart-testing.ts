import { logger, parse, View, Warn } from 'vega';
import { type Config, compile, type TopLevelSpec } from 'vega-lite';
import { chartConfig } from '../../protocol/chart-theme.ts';
import type { Spec } from './encoder.ts';

export type Drawn = { svg: string; warnings: string[]; view: View };

/** For tests: runs a spec through Vega-Lite and Vega, and collects whatever either complains of. */
export async function drawn(spec: Spec): Promise<Drawn> {
  const warnings: string[] = [];
  const log = logger(Warn, undefined, (_method, _level, parts) => warnings.push([...parts].join(' ')));
  const compiled = compile(spec as unknown as TopLevelSpec, { config: chartConfig('dark') as Config, logger: log });
  const view = new View(parse(compiled.spec), { renderer: 'none', logger: log });
  return { svg: await view.toSVG(), warnings, view };
}
