// The differences between a model and the data, and their derivatives by the parameters.

import { dtypes } from '../core/dtype.js';
import { fail, show, showShape } from '../core/errors.js';
import { isNDArray, type NDArray, viewOf } from '../core/ndarray.js';
import { broadcastsTo } from '../core/shape.js';
import { Recording } from '../derivatives/recording.js';
import { qr } from '../linalg/factor.js';
import { wrap } from '../memory/scope.js';
import { where } from '../ops/elementwise/where.js';
import { scope } from '../ops/memory/lifetime.js';
import { zerosView } from '../primitives/creation/zeros.js';
import { callUser, silenceIfPromise } from '../runtime/op.js';
import { arrayOf, norm, vectorOf } from './vectors.js';

export type Model = (x: NDArray<'float64'>, p: NDArray<'float64'>) => NDArray;

/**
 * The Jacobian and the residuals, turned so that only their first rows, one for each parameter, can
 * be changed by a step. That keeps all lengths and angles, so nothing later depends on the data's size.
 */
export interface Linearization {
  readonly columns: readonly Float64Array[];
  readonly residuals: Float64Array;
}

const EPSILONS = { float64: 2 ** -52, float32: 2 ** -23 } as const;

export class Residuals {
  readonly count: number;
  readonly #model: Model;
  readonly #x: NDArray<'float64'>;
  readonly #y: NDArray<'float64'>;
  readonly #lengthOfData: number;
  #epsilon: number = EPSILONS.float64;

  constructor(model: Model, x: NDArray<'float64'>, y: NDArray<'float64'>) {
    this.count = y.size;
    this.#model = model;
    this.#x = x;
    this.#y = y;
    this.#lengthOfData = norm(vectorOf(y));
  }

  /** About how much rounding the model's values adds to the length of the residuals. */
  get noise(): number {
    return this.#epsilon * this.#lengthOfData;
  }

  lengthAt(p: Float64Array): number {
    return scope(() => {
      const residuals = this.#at(arrayOf(p, [p.length]));
      const length = Math.sqrt(residuals.square().sum().item() as number);
      return length > 1e-140 && length < 1e140 ? length : norm(vectorOf(residuals));
    });
  }

  /** Nothing if a derivative is not finite. */
  linearize(p: Float64Array): Linearization | undefined {
    return scope(() => {
      const count = p.length;
      const rows = this.#derivativesAndValues(p);
      for (let at = 0; at < count; at++) scope(() => this.#mend(rows, p, at));
      if (!rows.isfinite().all().item()) return undefined;
      const triangle = qr(rows.T, { mode: 'r' });
      const column = (at: number): Float64Array => vectorOf(triangle.get(`:${count}`, at));
      return { columns: Array.from(p, (_, at) => column(at)), residuals: column(count) };
    });
  }

  /**
   * A row for each parameter, and then the residuals. The pullback is linear in its cotangent, so its
   * own pullback multiplies by the Jacobian: one pass for each parameter, and not for each point.
   */
  #derivativesAndValues(p: Float64Array): NDArray {
    const count = p.length;
    const alone = (result: unknown): NDArray[] => [result as NDArray];
    const rows = wrap(zerosView([count + 1, this.count], dtypes.float64));
    const at = (given: NDArray<'float64'>): NDArray => this.#at(given);
    const forward = new Recording(at, [arrayOf(p, [count])], [0], alone);
    let backward: Recording | undefined;
    try {
      rows.set(count, forward.outputs[0]);
      const pull = (cotangent: NDArray): unknown => forward.pull([cotangent], false)[0];
      const ones = wrap(zerosView([this.count], dtypes.float64)).fill(1);
      const transposed = new Recording(pull, [ones], [0], alone);
      backward = transposed;
      for (let row = 0; row < count; row++) {
        const unit = p.map((_, at) => Number(at === row));
        scope(() => {
          rows.set(row, transposed.pull([arrayOf(unit, [count])], false)[0] as NDArray);
        });
      }
      return rows;
    } finally {
      backward?.release();
      forward.release();
    }
  }

  /**
   * Puts differences where the chain rule fails. It gives 0 × ∞ for `sqrt(a * x)` at an `x` of 0, and
   * all zeros for a parameter that the model reads as a plain number.
   */
  #mend(rows: NDArray, p: Float64Array, at: number): void {
    const row = rows.get(at);
    const largest = row.abs().max().item() as number;
    if (largest > 0 && largest < Infinity) return;
    const moved = p.slice();
    moved[at] += Math.sqrt(this.#epsilon) * (Math.abs(p[at]) || 1);
    const rise = this.#at(arrayOf(moved, [p.length])).subtract(rows.get(p.length));
    const slopes = rise.divide(moved[at] - p[at]);
    const isMended = largest === 0 ? slopes.isfinite() : row.isfinite().logicalNot();
    rows.set(at, where(isMended, slopes, row));
  }

  #at(p: NDArray<'float64'>): NDArray {
    // A handle of its own and read-only, so that one call cannot spoil the next.
    const x = wrap<'float64'>(viewOf(this.#x).readOnly());
    const y: unknown = callUser(() => this.#model(x, p));
    if (silenceIfPromise(y) || !isNDArray(y)) {
      fail('ERR_ND_ARGUMENT', `the model must return an NDArray, got ${show(y)}`);
    }
    const { shape, dtype } = viewOf(y);
    if (dtype.name !== 'float64' && dtype.name !== 'float32') {
      fail('ERR_ND_DTYPE', `the model must return float64 or float32, got ${dtype.name}`);
    }
    if (!broadcastsTo(shape, this.#y.shape)) {
      const fault = `the model must return the shape of y, ${showShape(this.#y.shape)}`;
      fail('ERR_ND_SHAPE', `${fault}, got ${showShape(shape)}`);
    }
    this.#epsilon = EPSILONS[dtype.name];
    return y.subtract(this.#y).reshape([this.count]);
  }
}
