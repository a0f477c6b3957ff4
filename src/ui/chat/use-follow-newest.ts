import { type RefObject, useLayoutEffect } from 'react';

const READER_INPUT = ['wheel', 'touchmove', 'pointerdown', 'keydown'];

/**
 * Shows as much of the newest turn as fits, from its question down. It keeps doing so while the answer and its chart
 * arrive, until the reader takes over.
 */
export function useFollowNewest(scroller: RefObject<HTMLElement | null>, turnCount: number): void {
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element?.firstElementChild) return;
    const newest = element.querySelectorAll('article')[turnCount - 1];
    const follow = (): void => element.scrollTo({ top: newest?.offsetTop ?? 0 });
    const growth = new ResizeObserver(follow);
    const stop = (): void => {
      growth.disconnect();
      for (const type of READER_INPUT) element.removeEventListener(type, stop);
    };
    follow();
    growth.observe(element.firstElementChild);
    for (const type of READER_INPUT) element.addEventListener(type, stop, { passive: true });
    return stop;
  }, [scroller, turnCount]);
}
