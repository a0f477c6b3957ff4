import { availableParallelism } from 'node:os';
import type { Worker } from 'node:worker_threads';
import { spareWorker, takeWorker } from './spare-workers.ts';
import type { Reply, TASKS } from './tasks.ts';

type Tasks = typeof TASKS;

type Job = {
  message: { task: keyof Tasks; input: unknown };
  onShare?: (share: number) => void;
  resolve(result: never): void;
  reject(reason: unknown): void;
};

/** Started at once, while the rows are fetched. The others start when there is work for them. */
const FIRST_WORKERS = 2;

/** Threads that take jobs in the order given. Closing it, as `signal` does, ends them in the middle of a job. */
export class WorkerPool {
  private readonly workers = new Map<Worker, Job | undefined>();
  private readonly waiting: Job[] = [];
  private ended: { reason: unknown; closing: Promise<void> } | undefined;
  private readonly stop = (): void => void this.close(this.signal?.reason);

  constructor(
    private readonly signal?: AbortSignal,
    readonly size: number = availableParallelism(),
  ) {
    signal?.throwIfAborted();
    signal?.addEventListener('abort', this.stop);
    while (this.workers.size < Math.min(size, FIRST_WORKERS)) this.start();
  }

  /** `onShare` is told how much of the job is done. */
  run<Task extends keyof Tasks>(
    task: Task,
    input: Parameters<Tasks[Task]>[0],
    onShare?: (share: number) => void,
  ): Promise<ReturnType<Tasks[Task]>> {
    return new Promise((resolve, reject) => {
      if (this.ended) return reject(this.ended.reason);
      this.waiting.push({ message: { task, input }, onShare, resolve, reject });
      this.dispatch();
    });
  }

  close(reason: unknown = new Error('Training has ended.')): Promise<void> {
    this.ended ??= { reason, closing: this.release(reason) };
    return this.ended.closing;
  }

  private async release(reason: unknown): Promise<void> {
    this.signal?.removeEventListener('abort', this.stop);
    for (const job of [...this.workers.values(), ...this.waiting.splice(0)]) job?.reject(reason);
    await Promise.all([...this.workers].map(([worker, job]) => (job ? worker.terminate() : spareWorker(worker))));
  }

  private start(): Worker {
    const worker = takeWorker();
    // A thread that failed would leave the rest of its team waiting for it.
    worker.on('error', (error) => {
      this.workers.get(worker)?.reject(error);
      this.workers.delete(worker);
      void this.close(error);
    });
    worker.on('message', (reply: Reply) => {
      const job = this.workers.get(worker);
      if ('share' in reply) return job?.onShare?.(reply.share);
      this.workers.set(worker, undefined);
      job?.resolve(reply.result as never);
      this.dispatch();
    });
    this.workers.set(worker, undefined);
    return worker;
  }

  private dispatch(): void {
    for (let [job] = this.waiting; job; [job] = this.waiting) {
      const [idle] = [...this.workers].find(([, running]) => !running) ?? [];
      if (!idle && this.workers.size === this.size) return;
      const worker = idle ?? this.start();
      this.workers.set(worker, this.waiting.shift());
      worker.postMessage(job.message);
    }
  }
}
