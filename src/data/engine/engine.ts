import type { ChildProcess } from 'node:child_process';
import { diskFull, Problem } from '../../protocol/problem.ts';
import { forkEngine } from './fork-engine.ts';
import type { EngineSettings, Operation, Operations, Reply } from './messages.ts';

/** The engine refused or failed a statement; the message is its own. */
export class EngineError extends Error {}

export type CallOptions = { signal?: AbortSignal; onPercent?: (percent: number) => void };

type Pending = { settle(reply: Reply | { lost: 'crashed' | 'replaced' }): void };

/** A statement that ignores interrupts for this long takes the process with it. */
const CANCEL_GRACE_MS = 2000;
const OUT_OF_ROOM =
  /^IO Error: .*(No space left on device|quota exceeded|File too large|not enough space on the disk)/i;

/** The parent's side of the engine process: starts it at once, and again when it has died. */
export class Engine {
  readonly #settings: EngineSettings;
  readonly #pending = new Map<number, Pending>();
  #child: ChildProcess | undefined;
  #lastId = 0;
  #closed = false;

  constructor(settings: EngineSettings) {
    this.#settings = settings;
    this.#start();
  }

  get pid(): number | undefined {
    return this.#child?.pid;
  }

  /** Settles only once the engine has stopped working on the call, so the caller can remove what it wrote. */
  call<Op extends Operation>(
    op: Op,
    input: Operations[Op]['input'],
    options: CallOptions = {},
  ): Promise<Operations[Op]['output']> {
    const { signal, onPercent } = options;
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      if (this.#closed) throw new Problem({ code: 'closed', message: 'Askwell is shutting down.' });
      const child = this.#child ?? this.#start();
      const id = ++this.#lastId;
      let grace: NodeJS.Timeout | undefined;
      const cancel = (): void => {
        child.send({ id, op: 'cancel' }, ignore);
        grace = setTimeout(() => this.#drop(child, 'replaced'), CANCEL_GRACE_MS);
      };
      const settle: Pending['settle'] = (reply) => {
        if ('percent' in reply) return onPercent?.(reply.percent);
        clearTimeout(grace);
        signal?.removeEventListener('abort', cancel);
        this.#pending.delete(id);
        this.#holdOpen(child);
        if (signal?.aborted) reject(signal.reason);
        else if ('output' in reply) resolve(reply.output as Operations[Op]['output']);
        else if ('error' in reply) reject(failure(reply.error));
        else if (reply.lost === 'replaced') resolve(this.call(op, input, options));
        else reject(crashed());
      };
      this.#pending.set(id, { settle });
      this.#holdOpen(child);
      signal?.addEventListener('abort', cancel, { once: true });
      child.send({ id, op, input }, ignore);
    });
  }

  /** Has the engine open its loading instance now, while this process is still busy with a sample. */
  prepareLoader(): void {
    this.#child?.send({ id: -1, op: 'load', input: { sql: 'SELECT 1' } }, ignore);
  }

  close(): void {
    this.#closed = true;
    if (this.#child) this.#drop(this.#child, 'replaced');
  }

  #start(): ChildProcess {
    const child = forkEngine();
    child.send(this.#settings, ignore);
    // The first parse is the slowest, and this process has yet to plan its question.
    child.send({ id: 0, op: 'parse', input: { sql: 'SELECT 1' } }, ignore);
    child.on('message', (reply: Reply) => this.#pending.get(reply.id)?.settle(reply));
    child.on('exit', () => this.#drop(child, 'crashed'));
    child.on('error', () => this.#drop(child, 'crashed'));
    this.#child = child;
    this.#holdOpen(child);
    return child;
  }

  #drop(child: ChildProcess, lost: 'crashed' | 'replaced'): void {
    if (this.#child !== child) return;
    this.#child = undefined;
    child.kill('SIGKILL');
    for (const { settle } of [...this.#pending.values()]) settle({ lost });
  }

  /** An idle engine does not keep the program from ending. */
  #holdOpen(child: ChildProcess): void {
    const method = this.#pending.size && this.#child === child ? 'ref' : 'unref';
    child[method]();
    child.channel?.[method]();
  }
}

/** A failed send means that the child has died, which its exit event reports. */
function ignore(): void {}

/** A full disk is no EngineError, which callers take for a fault in the SQL or the file, and may work round. */
function failure(message: string): Error {
  const error = new EngineError(message);
  return OUT_OF_ROOM.test(message) ? diskFull(error) : error;
}

function crashed(): Problem {
  return new Problem({
    code: 'engine_crashed',
    message: 'The query engine stopped, most likely for lack of memory.',
    hint: 'It starts again by itself: ask again, or ask for less at once.',
  });
}
