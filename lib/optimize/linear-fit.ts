// The least-squares problem of a linearized model, solved by the SVD of its scaled Jacobian.

import { svd } from '../linalg/svd.js';
import { scope } from '../ops/memory/lifetime.js';
import type { Linearization } from './residuals.js';
import { addScaled, arrayOf, dot, norm, vectorOf } from './vectors.js';

export interface Step {
  readonly change: Float64Array;
  /** In scaled units. */
  readonly length: number;
  /** The share of the sum of squares that it removes if the model is linear. */
  readonly promise: number;
}

/** A direction in the scaled parameters. */
interface Axis {
  readonly direction: Float64Array;
  readonly singularValue: number;
  /** The part of the residuals that moving along it can remove. */
  readonly reach: number;
}

/** Beside the largest singular value, one this small is only rounding. */
const NEGLIGIBLE = 2 ** -46;
const MAX_DAMPING_TRIALS = 50;

export class LinearFit {
  readonly #axes: Axis[];
  readonly #scales: Float64Array;
  readonly #residualLength: number;

  /** Each parameter is measured in units of 1 over its scale. */
  constructor({ columns, residuals }: Linearization, scales: Float64Array, residualLength: number) {
    const count = columns.length;
    const transposed = new Float64Array(count * count);
    columns.forEach((column, at) => {
      transposed.set(
        column.map((each) => each / scales[at]),
        at * count,
      );
    });
    const axes = scope(() => {
      const { U, S, Vh } = svd(arrayOf(transposed, [count, count]));
      return Array.from(vectorOf(S), (singularValue, at) => ({
        direction: vectorOf(U.get(':', at)),
        singularValue,
        reach: dot(vectorOf(Vh.get(at)), residuals),
      }));
    });
    this.#axes = axes.filter((axis) => axis.singularValue > NEGLIGIBLE * axes[0].singularValue);
    this.#scales = scales;
    this.#residualLength = residualLength;
  }

  /** The best step whose length is at most about `radius`. */
  step(radius: number): Step {
    const damping = this.#dampingFor(radius);
    const moves = this.#moves(damping);
    const scaled = new Float64Array(this.#scales.length);
    let promise = 0;
    this.#axes.forEach(({ direction, singularValue, reach }, at) => {
      addScaled(scaled, -moves[at], direction);
      const removed = (singularValue * moves[at]) / this.#residualLength;
      promise += removed * ((2 * reach) / this.#residualLength - removed);
    });
    const change = scaled.map((each, at) => each / this.#scales[at]);
    return { change, length: norm(moves), promise };
  }

  /** For errors of this standard deviation. Nothing if the data does not determine every parameter. */
  covariance(deviation: number): Float64Array | undefined {
    const count = this.#scales.length;
    if (this.#axes.length < count) return undefined;
    const covariance = new Float64Array(count * count);
    for (const { direction, singularValue } of this.#axes) {
      const spread = direction.map(
        (each, at) => (each / singularValue) * (deviation / this.#scales[at]),
      );
      spread.forEach((each, row) => {
        addScaled(covariance.subarray(row * count, (row + 1) * count), each, spread);
      });
    }
    return covariance;
  }

  #moves(damping: number): Float64Array {
    return Float64Array.from(
      this.#axes,
      ({ singularValue, reach }) => reach / (singularValue + damping / singularValue),
    );
  }

  /** Newton's method on 1 over the step's length, which is nearly linear in the damping. */
  #dampingFor(radius: number): number {
    let damping = 0;
    for (let trial = 0; trial < MAX_DAMPING_TRIALS; trial++) {
      const moves = this.#moves(damping);
      const length = norm(moves);
      if (length <= 1.1 * radius) break;
      let rate = 0;
      this.#axes.forEach(({ singularValue }, at) => {
        rate += (moves[at] / length) ** 2 / (singularValue ** 2 + damping);
      });
      damping += (length / radius - 1) / rate;
    }
    return damping;
  }
}
