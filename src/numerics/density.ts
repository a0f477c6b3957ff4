export type WeightedValue = { value: number; weight: number };

/** Silverman's rule of thumb. */
export function bandwidthFor(count: number, stddev: number, interquartileRange: number): number {
  const spread = Math.min(stddev, interquartileRange / 1.34) || stddev;
  return 0.9 * spread * count ** -0.2;
}

/** The Gaussian kernel density of values that were already counted into narrow bins. */
export function kernelDensity(values: WeightedValue[], bandwidth: number): (at: number) => number {
  const scale = values.reduce((sum, { weight }) => sum + weight, 0) * bandwidth * Math.sqrt(2 * Math.PI);
  return (at) =>
    values.reduce((sum, { value, weight }) => sum + weight * Math.exp(-0.5 * ((at - value) / bandwidth) ** 2), 0) /
    scale;
}
