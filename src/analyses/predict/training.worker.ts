import { parentPort } from 'node:worker_threads';
import { type Reply, TASKS } from './tasks.ts';

const PROGRESS_EVERY_MS = 100;
const IDLE_MS = 500;

let lastProgress = 0;

function send(reply: Reply): void {
  parentPort?.postMessage(reply);
}

function onShare(share: number): void {
  if (Date.now() - lastProgress < PROGRESS_EVERY_MS) return;
  lastProgress = Date.now();
  send({ share });
}

/** An idle thread allocates nothing, so it would never get round to freeing the rows of its last job. */
const sweep = setTimeout(async () => {
  // Where this fails the thread ends, which frees them too. The other way, --expose-gc, would alter the whole process.
  const session = new (await import('node:inspector/promises')).Session();
  session.connect();
  await session.post('HeapProfiler.collectGarbage');
  session.disconnect();
}, IDLE_MS);

parentPort?.on('message', ({ task, input }: { task: keyof typeof TASKS; input: never }) => {
  send({ result: TASKS[task](input, onShare) });
  sweep.refresh();
});
