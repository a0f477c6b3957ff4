/** Letters and digits that are written as one: "l4", "so-10001", "1,234.5", "2024-03-05", "ann@example.com". */
const CHUNK =
  /[a-z\d_À-ÖØ-öø-ɏ]+(?:(?:[-@]|(?<=\d)[.:/](?=\d)|(?<=[a-z])\.(?=[a-z]{2})|(?<=(?<!\d)\d{1,3}),(?=\d{3}(?!\d)))[a-z\d_À-ÖØ-öø-ɏ]+)*/g;

const UNIT =
  '(?:[mck]?m|[mk]?g|lbs?|oz|ml|ft|mi|mph|kph|kmh|mpg|hp|cc|[kmg]wh?|[kmgt]b|ms|secs?|mins?|hrs?|h|yrs?|years?|months?|weeks?|days?|hours?|pcs|sqft|sqm)';
const AMOUNT = '[\\d,.]+[a-z]{0,4}';
const QUALIFIER = '(?:top|bottom|last|past|next|first|under|over|sub|pre|post|mid|early|late)';

const WITH_UNIT = new RegExp(`^([\\d,.]+)${UNIT}$`);
/** Hyphens that join words, not the parts of a code: "year-to-date", "10-20", "7-day", "top-5". */
const COMPOUND = new RegExp(`^(?:[a-z-]+|${AMOUNT}-(?:to-)?${AMOUNT}|(?:${QUALIFIER}-)?[\\d,.]+(?:-[a-z]{3,})*)$`);
const TWO_YEARS = /^[12]\d{3}\/[12]\d{3}$/;

/** Marks each offset of lower-case text at which no literal may start or end, being inside a word or a code. */
export function findInsides(text: string): Uint8Array {
  const inside = new Uint8Array(text.length + 1);
  for (const { 0: chunk, index } of text.matchAll(CHUNK)) {
    inside.fill(1, index + 1, index + chunk.length);
    const splits = COMPOUND.test(chunk) || TWO_YEARS.test(chunk);
    let at = index;
    for (const piece of splits ? chunk.split(/[-/]/) : [chunk]) {
      inside[at] = 0;
      inside[at + (WITH_UNIT.exec(piece)?.[1]?.length ?? 0)] = 0;
      inside[at + piece.length] = 0;
      at += piece.length + 1;
    }
  }
  return inside;
}
