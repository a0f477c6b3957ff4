/** Two points always lie on a line, so they show nothing. */
const MIN_ROWS = 3;

/** SQL for Pearson's r over the rows where both are present; null, never NaN, where it is undefined. */
export function pearson(a: string, b: string): string {
  return `CASE WHEN ${completeRows(a, b)} >= ${MIN_ROWS} AND isfinite(corr(${a}, ${b})) THEN greatest(-1, least(1, corr(${a}, ${b}))) END`;
}

export function completeRows(a: string, b: string): string {
  return `regr_count(${a}, ${b})`;
}

/** Whether zero lies within r's 95% interval, by Fisher's transformation. */
export function couldBeChance(r: number, rows: number): boolean {
  return rows <= MIN_ROWS || Math.abs(Math.atanh(r)) * Math.sqrt(rows - 3) < 1.96;
}
