import { useState } from 'react';
import { problemLine, toProblem } from '../../protocol/problem.ts';

export type Action = { run(work: () => Promise<unknown>): Promise<void>; busy: boolean; error?: string; clear(): void };

/** Tracks work that a click starts, so that no failure goes unseen. */
export function useAction(): Action {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<string>();
  const clear = (): void => setError(undefined);

  async function run(work: () => Promise<unknown>): Promise<void> {
    setBusy(true);
    clear();
    await work().catch((cause) => setError(errorLine(cause)));
    setBusy(false);
  }
  return { run, busy, error, clear };
}

export function errorLine(error: unknown): string {
  const problem = toProblem(error);
  // The hint for an unexpected fault is about the command line.
  return problem.code === 'internal' ? problem.message : problemLine(problem);
}
