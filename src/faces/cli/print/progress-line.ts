import type { Progress } from '../../../protocol/event.ts';
import { neutralise } from './streams.ts';

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
/** Quick work shows nothing. */
const QUIET_MS = 500;
const FRAME_MS = 100;
const LOG_EVERY_MS = 5000;

type Stream = Pick<NodeJS.WriteStream, 'isTTY' | 'write'>;

/** One line that redraws itself on a terminal. In a log, it writes a plain line every few seconds. */
export class ProgressLine {
  readonly #stream: Stream;
  #latest: Progress | undefined;
  #timer: NodeJS.Timeout | undefined;
  #ticks = 0;
  #drawn = false;

  constructor(stream: Stream) {
    this.#stream = stream;
  }

  show(progress: Progress): void {
    this.#latest = progress;
    this.#timer ??= setInterval(() => this.#tick(), FRAME_MS).unref();
  }

  clear(): void {
    clearInterval(this.#timer);
    if (this.#drawn) this.#stream.write('\r\x1b[K');
    this.#timer = undefined;
    this.#ticks = 0;
    this.#drawn = false;
  }

  #tick(): void {
    const elapsed = ++this.#ticks * FRAME_MS;
    if (!this.#latest || elapsed < QUIET_MS) return;
    const { label, done, total } = this.#latest;
    const share = done !== undefined && total ? ` ${Math.min(100, Math.floor((100 * done) / total))}%` : '';
    const text = `${neutralise(label)}${share} (${Math.floor(elapsed / 1000)} s)`;
    if (this.#stream.isTTY) {
      // Wrapping is off while the line is written, because a wrapped line cannot be redrawn.
      this.#stream.write(`\r\x1b[K\x1b[?7l${SPINNER[this.#ticks % SPINNER.length]} ${text}\x1b[?7h`);
      this.#drawn = true;
    } else if (elapsed % LOG_EVERY_MS === 0) this.#stream.write(`${text}\n`);
  }
}
