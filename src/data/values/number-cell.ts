/** Plain digits as a number where that loses nothing, else as they are. */
export function numberCell(digits: string): number | string {
  if (digits.length <= 15) return Number(digits) + 0;
  const short = digits.includes('.') ? digits.replace(/\.?0*$/, '') : digits;
  const value = Number(short);
  const exact = short.includes('.')
    ? String(value) === short || short.replace(/^[-0.]+/, '').length <= 15
    : Number.isSafeInteger(value);
  return exact ? value : short;
}
