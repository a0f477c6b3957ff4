// Spreadsheets count days from the end of 1899 or the start of 1904, with the time of day as the fraction.
const DAY_MS = 86_400_000;
const DAYS_BEFORE_1970 = 25_569;
const DAYS_BEFORE_1904 = 1462;
const FALSE_LEAP_DAY = 60;

/** The 1900 system counts a 29 February 1900, and programs disagree on the days before it. */
export const FIRST_SAFE_DATE = '1900-03-01';

export function serialOf(isoText: string): number {
  const [day, time = '00:00:00'] = isoText.split(' ');
  return Date.parse(`${day}T${time}Z`) / DAY_MS + DAYS_BEFORE_1970;
}

/** A timestamp as a Cell writes it, or undefined for a number that is no date. */
export function timestampOfSerial(serial: number, from1904 = false): string | undefined {
  const shift = from1904 ? DAYS_BEFORE_1904 : Number(serial < FALSE_LEAP_DAY);
  return timestampAt(Math.round((serial + shift - DAYS_BEFORE_1970) * DAY_MS));
}

export function timestampAt(epochMs: number): string | undefined {
  const moment = new Date(epochMs);
  if (!(moment.getUTCFullYear() >= 1 && moment.getUTCFullYear() <= 9999)) return undefined;
  return moment
    .toISOString()
    .replace('T', ' ')
    .replace(/\.?0*Z$/, '');
}
