import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { packageRoot } from '../../config/package-root.ts';

/** A thread that has trained once has compiled its loops. It also holds memory, so it is not kept for long. */
const KEPT_MS = 60_000;
const MOST_KEPT = 4;

const spares = new Map<Worker, NodeJS.Timeout>();

export function takeWorker(): Worker {
  const [spare] = spares.keys();
  if (!spare) return new Worker(join(packageRoot, 'dist', 'training.worker.cjs'), { execArgv: [] });
  forget(spare);
  spare.removeAllListeners('error').ref();
  return spare;
}

/** Keeps an idle thread for the next training. It does not keep the process alive. */
export function spareWorker(worker: Worker): void {
  const retire = (): void => {
    forget(worker);
    void worker.terminate();
  };
  worker.removeAllListeners('message').removeAllListeners('error').on('error', retire).unref();
  if (spares.size < MOST_KEPT) spares.set(worker, setTimeout(retire, KEPT_MS).unref());
  else retire();
}

function forget(worker: Worker): void {
  clearTimeout(spares.get(worker));
  spares.delete(worker);
}
