/** The smallest round width (1, 2 or 5 times a power of ten) that covers `span` in at most `bins` bins. */
export function roundBinWidth(span: number, bins: number): number {
  if (!(span > 0)) return 1;
  const exponent = Math.floor(Math.log10(span / bins));
  // Parsed rather than multiplied, so that a width of 0.005 is exactly that.
  const widths = [1, 2, 5].map((digit) => Number(`${digit}e${exponent}`));
  return widths.find((width) => width * bins >= span) ?? Number(`1e${exponent + 1}`);
}
