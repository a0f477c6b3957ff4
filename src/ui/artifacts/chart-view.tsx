import { createContext, type ReactNode, type RefObject, useContext, useEffect, useRef, useState } from 'react';
import type { ChartArtifact } from '../../protocol/answer.ts';
import type { ChartScheme } from '../../protocol/chart-theme.ts';
import { strings } from '../strings.ts';

/** Charts paint their own colours, so the host of the chat says which scheme is showing. */
export const SchemeContext = createContext<ChartScheme>('light');

/** Vega is larger than all the rest of the app, so it is fetched only when needed. */
export function loadCharts(): Promise<typeof import('./draw-chart.ts')> {
  return import('./draw-chart.ts');
}

const RESIZE_SETTLE_MS = 120;

/** The element's width, from the time it first comes near the screen. */
function useWidthOnceSeen(ref: RefObject<HTMLElement | null>): number {
  const [width, setWidth] = useState(0);
  useEffect(() => {
    const element = ref.current;
    if (!element) return;
    let timer: number | undefined;
    const measure = (): void => setWidth(element.clientWidth);
    const resizes = new ResizeObserver(() => {
      clearTimeout(timer);
      timer = window.setTimeout(measure, RESIZE_SETTLE_MS);
    });
    const sightings = new IntersectionObserver((entries) => {
      if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
      sightings.disconnect();
      measure();
      resizes.observe(element);
    });
    sightings.observe(element);
    return () => {
      clearTimeout(timer);
      sightings.disconnect();
      resizes.disconnect();
    };
  }, [ref]);
  return width;
}

export function ChartView({ chart }: { chart: ChartArtifact }): ReactNode {
  const ref = useRef<HTMLDivElement>(null);
  const width = useWidthOnceSeen(ref);
  const scheme = useContext(SchemeContext);
  const [state, setState] = useState<'waiting' | 'drawn' | 'failed'>('waiting');

  useEffect(() => {
    if (!width || !ref.current) return;
    const font = getComputedStyle(ref.current).fontFamily;
    let wanted = true;
    // Drawn off the page and swapped in, so that a redraw never shows an empty box.
    const element = document.createElement('div');
    const drawing = loadCharts()
      .then(({ drawChart }) => drawChart(element, chart.spec, { width, scheme, font }))
      .catch(() => undefined);
    void drawing.then((result) => {
      if (!wanted) return;
      ref.current?.replaceChildren(element);
      setState(result ? 'drawn' : 'failed');
    });
    return () => {
      wanted = false;
      void drawing.then((result) => result?.finalize());
    };
  }, [chart, width, scheme]);

  return (
    <figure
      aria-label={strings.artifacts.chartOf(chart.columns)}
      aria-busy={state === 'waiting'}
      className="px-3 pt-4 pb-2"
    >
      <div ref={ref} className={`overflow-x-auto [&_.marks]:mx-auto ${state === 'waiting' ? 'h-72' : ''}`} />
      {state === 'failed' && <p className="px-1 pb-2 text-sm text-soft">{strings.artifacts.chartFailed}</p>}
    </figure>
  );
}
