const MINUS = 45;
const POINT = 46;
const ZERO = 48;
/** Longer text is quicker to encode natively. */
const SHORT_TEXT = 32;

/** Builds UTF-8 text in one buffer, which costs far less than joining strings and encoding them. */
export class ByteWriter {
  length = 0;
  #bytes = Buffer.allocUnsafe(256);

  /** What has been written. It is valid until the next write. */
  take(): Buffer {
    const bytes = this.#bytes.subarray(0, this.length);
    this.length = 0;
    return bytes;
  }

  byte(code: number): void {
    this.#room(1)[this.length++] = code;
  }

  text(text: string): void {
    const bytes = this.#room(text.length * 3);
    const start = this.length;
    let at = 0;
    if (text.length <= SHORT_TEXT) {
      for (; at < text.length; at++) {
        const code = text.charCodeAt(at);
        if (code > 127) break;
        bytes[start + at] = code;
      }
    }
    this.length += at === text.length ? at : bytes.write(text, start);
  }

  /** Repeats a short part of what `source` has written. */
  copy(source: ByteWriter, start: number, end: number): void {
    const bytes = this.#room(end - start);
    const from = source.#bytes;
    let to = this.length;
    for (let at = start; at < end; at++) bytes[to++] = from[at] as number;
    this.length = to;
  }

  /** Writes `units` over ten to the power of `scale`. `units` is a safe integer. */
  decimal(units: number, scale: number): void {
    const bytes = this.#room(scale + 20);
    if (units < 0) bytes[this.length++] = MINUS;
    let rest = Math.abs(units);
    let digits = 1;
    for (let power = 10; power <= rest; power *= 10) digits++;
    const start = this.length;
    this.length += scale ? Math.max(digits, scale + 1) + 1 : digits;
    const point = scale ? this.length - scale - 1 : -1;
    for (let at = this.length - 1; at >= start; at--) {
      if (at === point) bytes[at--] = POINT;
      const tens = rest < 2 ** 31 ? ((rest | 0) / 10) | 0 : Math.floor(rest / 10);
      bytes[at] = ZERO + (rest - tens * 10);
      rest = tens;
    }
  }

  #room(count: number): Buffer {
    if (this.length + count > this.#bytes.length) this.#bytes = Buffer.concat([this.#bytes], (this.length + count) * 2);
    return this.#bytes;
  }
}
