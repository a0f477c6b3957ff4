import { useCallback, useLayoutEffect, useState, useSyncExternalStore } from 'react';
import type { ChartScheme } from '../../protocol/chart-theme.ts';

export const THEMES = ['system', 'light', 'dark'] as const;
export type Theme = (typeof THEMES)[number];
export type ThemeState = { theme: Theme; scheme: ChartScheme; choose(theme: Theme): void };

const STORAGE_KEY = 'askwell-theme';

export function useMedia(query: string): boolean {
  const subscribe = useCallback(
    (onChange: () => void) => {
      const media = matchMedia(query);
      media.addEventListener('change', onChange);
      return () => media.removeEventListener('change', onChange);
    },
    [query],
  );
  return useSyncExternalStore(subscribe, () => matchMedia(query).matches);
}

export function useTheme(): ThemeState {
  const [theme, setTheme] = useState(
    () => THEMES.find((name) => name === localStorage.getItem(STORAGE_KEY)) ?? 'system',
  );
  const system = useMedia('(prefers-color-scheme: dark)') ? 'dark' : 'light';
  const scheme = theme === 'system' ? system : theme;
  useLayoutEffect(() => {
    document.documentElement.dataset.scheme = scheme;
  }, [scheme]);

  function choose(chosen: Theme): void {
    localStorage.setItem(STORAGE_KEY, chosen);
    setTheme(chosen);
  }
  return { theme, scheme, choose };
}
