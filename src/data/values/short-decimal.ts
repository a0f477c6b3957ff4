/** A double holds a decimal of this many characters exactly, and no two of them alike. */
export const SHORT_LENGTH = 15;
export const POWERS_OF_TEN: number[] = Array.from({ length: SHORT_LENGTH + 1 }, (_, power) => Number(`1e${power}`));

const MINUS = 45;
const POINT = 46;
const ZERO = 48;

/** Reads text such as `-12.50`, which `value.toFixed(decimals)` gives back, without a pattern or a new object. */
export class ShortDecimal {
  value = 0.5;
  decimals = 0;

  /** False for any other text. */
  read(text: string): boolean {
    const { length } = text;
    if (length > SHORT_LENGTH || !length) return false;
    const start = text.charCodeAt(0) === MINUS ? 1 : 0;
    let digits = 0;
    let point = length;
    for (let at = start; at < length; at++) {
      const code = text.charCodeAt(at);
      if (code >= ZERO && code <= ZERO + 9) digits = digits * 10 + (code - ZERO);
      else if (code === POINT && point === length) point = at;
      else return false;
    }
    const padded = point > start + 1 && text.charCodeAt(start) === ZERO;
    if (point === start || point === length - 1 || padded || (start && !digits)) return false;
    this.decimals = Math.max(0, length - point - 1);
    this.value = (start ? -digits : digits) / (POWERS_OF_TEN[this.decimals] as number);
    return true;
  }
}
