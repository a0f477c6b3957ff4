import { SparseRows } from './sparse-rows.ts';

/** One value for each row, all of them finite. */
export type NumberColumn = Float64Array | Float32Array | Int32Array | Uint8Array;

export type FitOptions = {
  /** How many rows each row stands for. */
  weights?: NumberColumn;
  /** Penalises the squared slopes of the standardised columns, with the weight of this many rows. */
  ridge?: number;
};

export type LinearModel = { intercept: number; coefficients: Float64Array };

export type LinearFit = LinearModel & {
  interceptError: number;
  standardErrors: Float64Array;
  /** Of the coefficients, by row, without the intercept. */
  covariance: Float64Array[];
  /** Of the intercept with each coefficient. */
  interceptCovariance: Float64Array;
  /** The columns that are constant, or that earlier ones determine. Their coefficients and errors are zero. */
  collinear: number[];
};

/** A column that the others explain to within this share of its variance adds nothing but rounding error. */
export const COLLINEAR = 1e-11;

/** Rows at a time, so that a block of every column stays in the processor's cache. */
const BLOCK = 256;

/** Going by each row's entries pays where at most this share of the cells is filled. It takes a copy of them. */
const MOST_FILLED = 0.4;
const MAX_ENTRIES = 6_000_000;

/** The fitted value of each row; for a logistic model, its log-odds. */
export function linearPredictor(model: LinearModel, columns: NumberColumn[], rows: number): Float64Array {
  const fitted = new Float64Array(rows).fill(model.intercept);
  columns.forEach((column, index) => {
    const slope = model.coefficients[index] as number;
    if (slope) for (let row = 0; row < rows; row++) (fitted[row] as number) += slope * (column[row] as number);
  });
  return fitted;
}

/** The weighted mean and standard deviation; the deviation of a constant column is exactly zero. */
export function centreAndScale(column: NumberColumn, weights: Float64Array, total: number): [number, number] {
  const origin = column[weights.findIndex((weight) => weight > 0)] ?? 0;
  let sum = 0;
  let squares = 0;
  for (let row = 0; row < weights.length; row++) sum += (weights[row] as number) * ((column[row] as number) - origin);
  const centre = origin + sum / total;
  for (let row = 0; row < weights.length; row++)
    squares += (weights[row] as number) * ((column[row] as number) - centre) ** 2;
  return [centre, Math.sqrt(squares / total)];
}

function filledRows(column: NumberColumn, rows: number): number {
  let filled = 0;
  for (let row = 0; row < rows; row++) if (column[row] !== 0) filled++;
  return filled;
}

/** Adds the products of two columns of a block with four others: eight sums for six reads. */
function addTile(block: Float64Array, sums: Float64Array, width: number, i: number, j: number): void {
  const a = i * BLOCK;
  const b = j * BLOCK;
  let [s0, s1, s2, s3, t0, t1, t2, t3] = [0, 0, 0, 0, 0, 0, 0, 0];
  for (let row = 0; row < BLOCK; row++) {
    const s = block[a + row] as number;
    const t = block[a + BLOCK + row] as number;
    const x0 = block[b + row] as number;
    const x1 = block[b + BLOCK + row] as number;
    const x2 = block[b + 2 * BLOCK + row] as number;
    const x3 = block[b + 3 * BLOCK + row] as number;
    s0 += s * x0;
    s1 += s * x1;
    s2 += s * x2;
    s3 += s * x3;
    t0 += t * x0;
    t1 += t * x1;
    t2 += t * x2;
    t3 += t * x3;
  }
  const at = i * width + j;
  (sums[at] as number) += s0;
  (sums[at + 1] as number) += s1;
  (sums[at + 2] as number) += s2;
  (sums[at + 3] as number) += s3;
  (sums[at + width] as number) += t0;
  (sums[at + width + 1] as number) += t1;
  (sums[at + width + 2] as number) += t2;
  (sums[at + width + 3] as number) += t3;
}

/**
 * An intercept, then the columns centred and scaled. Standardising keeps the normal equations well conditioned when a
 * column is a year or a timestamp. Where most cells are zero, as with categories, the columns of zeros stay uncentred
 * and their zeros are skipped. Vectors of `size` have the intercept first.
 */
export class DesignMatrix {
  readonly size: number;
  readonly weights: Float64Array;
  readonly totalWeight: number;
  private readonly centres: number[];
  /** One over the standard deviation, or zero. */
  private readonly factors: number[];
  private readonly sparse?: SparseRows;

  constructor(
    private readonly columns: NumberColumn[],
    readonly rows: number,
    weights?: NumberColumn,
  ) {
    this.size = columns.length + 1;
    this.weights = weights ? Float64Array.from(weights) : new Float64Array(rows).fill(1);
    this.totalWeight = this.weights.reduce((sum, weight) => sum + weight, 0);
    const moments = columns.map((column) => centreAndScale(column, this.weights, this.totalWeight));
    this.centres = moments.map(([centre]) => centre);
    this.factors = moments.map(([, scale]) => (scale > 0 ? 1 / scale : 0));
    // A mean within a deviation of zero costs no digits when it is left in.
    const isNearZero = moments.map(([centre, scale]) => Math.abs(centre) <= scale);
    const entries = columns.reduce(
      (sum, column, index) => sum + (isNearZero[index] ? filledRows(column, rows) : rows),
      rows,
    );
    if (entries > Math.min(MAX_ENTRIES, MOST_FILLED * rows * this.size)) return;
    this.centres = this.centres.map((centre, index) => (isNearZero[index] ? 0 : centre));
    this.sparse = new SparseRows(columns, rows, this.centres, this.factors);
  }

  /** The lower triangle of X'WX, with `ridge` on the diagonal of the slopes. */
  gram(weights: Float64Array, ridge: number): Float64Array {
    const { size } = this;
    const gram = this.sparse?.gram(weights, size) ?? this.denseGram(weights);
    for (let i = 1; i < size; i++) if (this.factors[i - 1]) (gram[i * size + i] as number) += ridge;
    return gram;
  }

  private denseGram(weights: Float64Array): Float64Array {
    const { size, rows, columns } = this;
    const width = 4 * Math.ceil(size / 4);
    const [block, sums] = [new Float64Array(width * BLOCK), new Float64Array(width * width)];
    for (let start = 0; start < rows; start += BLOCK) {
      const count = Math.min(BLOCK, rows - start);
      if (count < BLOCK) block.fill(0);
      for (let row = 0; row < count; row++) block[row] = Math.sqrt(weights[start + row] as number);
      for (let index = 0; index < columns.length; index++) {
        const column = columns[index] as NumberColumn;
        const centre = this.centres[index] as number;
        const factor = this.factors[index] as number;
        const at = (index + 1) * BLOCK;
        for (let row = 0; row < count; row++)
          block[at + row] = ((column[start + row] as number) - centre) * factor * (block[row] as number);
      }
      for (let i = 0; i < size; i += 2) for (let j = 0; j <= i; j += 4) addTile(block, sums, width, i, j);
    }
    const gram = new Float64Array(size * size);
    for (let i = 0; i < size; i++) gram.set(sums.subarray(i * width, i * width + i + 1), i * size);
    return gram;
  }

  /** Xb. */
  times(b: Float64Array): Float64Array {
    if (this.sparse) return this.sparse.times(b);
    const product = new Float64Array(this.rows).fill(b[0] as number);
    this.columns.forEach((column, index) => {
      const [centre, slope] = [
        this.centres[index] as number,
        (b[index + 1] as number) * (this.factors[index] as number),
      ];
      if (slope)
        for (let row = 0; row < product.length; row++)
          (product[row] as number) += slope * ((column[row] as number) - centre);
    });
    return product;
  }

  /** X'r less the ridge's pull on `b`: the direction in which the penalised fit improves. */
  gradient(residuals: Float64Array, b: Float64Array, ridge: number): Float64Array {
    const sums = this.sparse?.against(residuals, this.size) ?? this.denseAgainst(residuals);
    return sums.map((sum, index) => (index ? sum - ridge * (b[index] as number) : sum));
  }

  private denseAgainst(residuals: Float64Array): Float64Array {
    const slopes = this.columns.map((column, index) => {
      const centre = this.centres[index] as number;
      let sum = 0;
      for (let row = 0; row < residuals.length; row++)
        sum += (residuals[row] as number) * ((column[row] as number) - centre);
      return sum * (this.factors[index] as number);
    });
    return Float64Array.from([residuals.reduce((sum, residual) => sum + residual, 0), ...slopes]);
  }

  /** A fit on this scale, in the columns' own units. Its covariance is `inverse` times `variance`. */
  unscale(b: Float64Array, inverse: Float64Array[], variance: number, skipped: number[]): LinearFit {
    const { factors, centres } = this;
    const origin = [1, ...factors.map((factor, index) => -factor * (centres[index] as number))];
    const atOrigin = (vector: Float64Array): number =>
      origin.reduce((sum, x, index) => sum + x * (vector[index] as number), 0);
    const covariance = factors.map((a, i) =>
      Float64Array.from(factors, (c, j) => a * c * variance * ((inverse[i + 1] as Float64Array)[j + 1] as number)),
    );
    return {
      intercept: atOrigin(b),
      coefficients: Float64Array.from(factors, (factor, index) => factor * (b[index + 1] as number)),
      interceptError: Math.sqrt(variance * atOrigin(Float64Array.from(inverse, atOrigin))),
      standardErrors: Float64Array.from(covariance, (row, index) => Math.sqrt(row[index] as number)),
      covariance,
      interceptCovariance: Float64Array.from(
        factors,
        (factor, j) => factor * variance * atOrigin(inverse[j + 1] as Float64Array),
      ),
      collinear: skipped.filter((index) => index > 0).map((index) => index - 1),
    };
  }
}
