import { Problem } from '../protocol/problem.ts';
import { CATALOG_CHANGED } from './workspace.ts';

const ATTEMPTS = 4;

/** Runs a task again when the catalog changed under it. The task must take all it needs from the catalog afresh. */
export async function replanning<T>(task: () => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await task();
    } catch (error) {
      if (attempt === ATTEMPTS || !(error instanceof Problem) || error.code !== CATALOG_CHANGED) throw error;
    }
  }
}
