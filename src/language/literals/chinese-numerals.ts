const DIGITS = '零一二三四五六七八九';
const UNITS: Record<string, number> = { 十: 10, 百: 100, 千: 1e3, 万: 1e4, 亿: 1e8 };

export const NUMERAL = '[零〇一二两三四五六七八九十百千万亿]';

/** Spells 二〇二四 as "2024", one digit for each character. */
export function chineseDigits(text: string): string {
  return text.replace(/[零〇一二两三四五六七八九]/g, (digit) =>
    String(DIGITS.indexOf(digit.replace('〇', '零').replace('两', '二'))),
  );
}

/** Reads 两百零五, 一万五 and 3万5千. Undefined for what is no single number, such as 三四 ("three or four"). */
export function readChineseNumber(text: string): number | undefined {
  if (/[一二两三四五六七八九\d][一二两三四五六七八九]/.test(text)) return undefined;
  let total = 0;
  let section = 0;
  let pending: string | undefined;
  let lastUnit = 1;
  for (const piece of chineseDigits(text.replace('点', '.')).match(/[\d.]+|./g) ?? []) {
    const unit = UNITS[piece];
    if (unit === undefined) {
      pending = piece;
      continue;
    }
    if (unit < 1e4) section += Number(pending ?? 1) * unit;
    else {
      const count = section + Number(pending ?? 0);
      total = unit > total ? (total + count || 1) * unit : total + count * unit;
      section = 0;
    }
    pending = undefined;
    lastUnit = unit;
  }
  // One digit straight after a unit counts the next unit down: 一万五 is 15,000, where 一万零五 is 10,005.
  const scale = pending?.length === 1 && lastUnit > 1 ? lastUnit / 10 : 1;
  const value = total + section + Number(pending ?? 0) * scale;
  return Number.isFinite(value) ? value : undefined;
}
