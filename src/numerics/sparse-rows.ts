/** Sums are taken over this many rows at a time, since one long sum would round enough to hide a collinear column. */
const BLOCK = 512;

/** A matrix as each row's entries that are not zero, in the order of their columns. */
export class SparseRows {
  private readonly starts: Int32Array;
  private readonly places: Int32Array;
  private readonly values: Float64Array;

  /** A column of ones, then `columns`, each less its centre and times its factor. */
  constructor(
    columns: ArrayLike<number>[],
    private readonly rows: number,
    centres: number[],
    factors: number[],
  ) {
    const next = new Int32Array(rows + 1);
    for (const [index, column] of columns.entries()) countEntries(column, centres[index] as number, next);
    for (let row = 0; row < rows; row++) (next[row + 1] as number) += (next[row] as number) + 1;
    this.starts = next.slice();
    this.places = new Int32Array(next[rows] as number);
    this.values = new Float64Array(next[rows] as number).fill(1);
    for (const [index, column] of columns.entries())
      this.write(index + 1, column, centres[index] as number, factors[index] as number, next);
  }

  /** The lower triangle of X'WX. */
  gram(weights: Float64Array, size: number): Float64Array {
    const [gram, sums] = [new Float64Array(size * size), new Float64Array(size * size)];
    for (let first = 0; first < this.rows; first += BLOCK) {
      this.addProducts(sums.fill(0), size, weights, first, Math.min(this.rows, first + BLOCK));
      for (let at = 0; at < gram.length; at++) (gram[at] as number) += sums[at] as number;
    }
    return gram;
  }

  /** Xb. */
  times(b: Float64Array): Float64Array {
    const { rows, starts, places, values } = this;
    const product = new Float64Array(rows);
    for (let row = 0, at = 0; row < rows; row++) {
      let sum = 0;
      for (const end = starts[row + 1] as number; at < end; at++)
        sum += (values[at] as number) * (b[places[at] as number] as number);
      product[row] = sum;
    }
    return product;
  }

  /** X'r. */
  against(residuals: Float64Array, size: number): Float64Array {
    const { rows, starts, places, values } = this;
    const sums = new Float64Array(size);
    for (let row = 0, at = 0; row < rows; row++) {
      const residual = residuals[row] as number;
      for (const end = starts[row + 1] as number; at < end; at++)
        (sums[places[at] as number] as number) += residual * (values[at] as number);
    }
    return sums;
  }

  /** `last` holds the place of each row's latest entry. */
  private write(place: number, column: ArrayLike<number>, centre: number, factor: number, last: Int32Array): void {
    const { rows, places, values } = this;
    for (let row = 0; row < rows; row++) {
      if (column[row] === centre) continue;
      const at = ++(last[row] as number);
      places[at] = place;
      values[at] = ((column[row] as number) - centre) * factor;
    }
  }

  private addProducts(sums: Float64Array, size: number, weights: Float64Array, first: number, last: number): void {
    const { starts, places, values } = this;
    for (let row = first; row < last; row++) {
      const start = starts[row] as number;
      const end = starts[row + 1] as number;
      for (let i = start; i < end; i++) {
        const line = (places[i] as number) * size;
        const weighted = (weights[row] as number) * (values[i] as number);
        for (let j = start; j <= i; j++)
          (sums[line + (places[j] as number)] as number) += weighted * (values[j] as number);
      }
    }
  }
}

function countEntries(column: ArrayLike<number>, centre: number, counts: Int32Array): void {
  for (let row = 1; row < counts.length; row++) if (column[row - 1] !== centre) (counts[row] as number)++;
}
