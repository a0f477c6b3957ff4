type Chore = (signal: AbortSignal) => Promise<void>;

const IDLE_AFTER_MS = 1000;

/** Knows what work is under way, so that it can run a chore in the gaps and end everything on close. */
export class Activity {
  private closed = false;
  private readonly running = new Map<AbortController, Promise<unknown>>();
  private chore: Chore | undefined;
  private choreRun: { controller: AbortController; done: Promise<void> } | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly idleAfterMs = IDLE_AFTER_MS) {}

  /** `work` gets a signal that ends with `signal`, or on close. */
  async run<Result>(signal: AbortSignal, work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    this.pauseChore();
    const controller = new AbortController();
    if (this.closed) controller.abort();
    const running = work(AbortSignal.any([signal, controller.signal]));
    this.running.set(controller, running);
    try {
      return await running;
    } finally {
      this.running.delete(controller);
      this.scheduleChore();
    }
  }

  /** Replaces the waiting chore. One that gives way to other work starts again in the next gap. */
  whenIdle(chore: Chore): void {
    this.chore = chore;
    this.scheduleChore();
  }

  async close(): Promise<void> {
    this.closed = true;
    this.pauseChore();
    for (const controller of this.running.keys()) controller.abort();
    await Promise.allSettled([...this.running.values(), this.choreRun?.done]);
  }

  private pauseChore(): void {
    clearTimeout(this.timer);
    this.choreRun?.controller.abort();
  }

  private scheduleChore(): void {
    const { chore } = this;
    if (!chore || this.running.size || this.closed) return;
    this.pauseChore();
    this.timer = setTimeout(() => {
      const controller = new AbortController();
      // A chore only saves time later; whatever made it fail is reported by the question that meets it.
      const done = chore(controller.signal)
        .catch(() => undefined)
        .then(() => {
          if (!controller.signal.aborted && this.chore === chore) this.chore = undefined;
        });
      this.choreRun = { controller, done };
    }, this.idleAfterMs).unref();
  }
}
