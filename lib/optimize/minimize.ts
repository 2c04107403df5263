import { requireFunction } from '../batching/run-watched.js';
import { fail } from '../core/errors.js';
import type { ArrayLike, NDArray } from '../core/ndarray.js';
import type { Shape } from '../core/shape.js';
import { valueAndGrad } from '../derivatives/grad.js';
import { scope } from '../ops/memory/lifetime.js';
import { readOptions, toCount, toNumber } from '../ops/support/arguments.js';
import { op } from '../runtime/op.js';
import { type Bounds, Box } from './box.js';
import { type Limits, lbfgs } from './lbfgs.js';
import type { Point, Problem } from './line-search.js';
import { arrayOf, largestMagnitude, requirePlainCode, toFinite, vectorOf } from './vectors.js';

export interface MinimizeOptions {
  /**
   * A `[min, max]` pair for each element of `x0`, or one pair for all. `null` is no limit.
   * @default No bounds
   */
  bounds?: Bounds;
  /** The search gives up after this many steps. @default 15000 */
  maxIterations?: number;
  /** The largest element of the gradient that counts as zero. @default 1e-5 */
  tolerance?: number;
}

type Objective = (x: NDArray<'float64'>) => NDArray;

/** Stands for an infinite slope against a bound. Its square is still finite. */
const STEEPEST = 1e100;

function toLimits({ maxIterations = 15000, tolerance = 1e-5 }: MinimizeOptions): Limits {
  const limit = toNumber(tolerance, 'tolerance');
  if (!(limit >= 0 && limit < Infinity)) {
    fail('ERR_ND_VALUE', `tolerance must be finite and not negative, got ${limit}`);
  }
  return { maxIterations: toCount(maxIterations, 'maxIterations'), tolerance: limit };
}

function problemOf(fn: Objective, shape: Shape, box: Box): Problem {
  const differentiate = valueAndGrad(fn);
  const evaluate = (x: Float64Array): Point => {
    const result = differentiate(arrayOf(x, shape));
    const [value, gradient] = [result.value.item() as number, vectorOf(result.grad)];
    let isInDomain = Number.isFinite(value) && largestMagnitude(x) < Infinity;
    for (let at = 0; at < x.length; at++) {
      if (Number.isFinite(gradient[at])) continue;
      // A square root has such a minimum at 0.
      if (box.blocks(at, x[at], -gradient[at])) gradient[at] = Math.sign(gradient[at]) * STEEPEST;
      else isInDomain = false;
    }
    return { x, value, gradient, isFinite: isInDomain };
  };
  return { box, evaluate: (x) => scope(() => evaluate(x)) };
}

/**
 * Finds a local minimum of a smooth function by L-BFGS, starting from `x0`. `fn` takes a float64 array
 * of that shape and returns a scalar, and its gradient comes from `valueAndGrad`. Check `converged`:
 * if it is false, `x` is only where the search stopped.
 * @example const distance = (x) => x.subtract([3, -1]).square().sum();
 * const { x, value, converged } = nd.optimize.minimize(distance, [0, 0], { bounds: [0, 2] });
 * x // => [2, 0]
 * value // => 2
 * converged // => true
 */
export const minimize = op(
  'optimize.minimize',
  (
    fn: (x: NDArray<'float64'>) => NDArray,
    x0: ArrayLike,
    options?: MinimizeOptions,
  ): {
    x: NDArray<'float64'>;
    value: NDArray<'float64'>;
    iterations: number;
    converged: boolean;
  } => {
    requireFunction(fn);
    requirePlainCode();
    const given = readOptions(options, ['bounds', 'maxIterations', 'tolerance']);
    const limits = toLimits(given);
    const start = toFinite(x0, 'x0');
    const shape = [...start.shape];
    const problem = problemOf(fn, shape, new Box(given.bounds, shape));
    const { point, iterations, converged } = lbfgs(problem, vectorOf(start), limits);
    const value = arrayOf(Float64Array.of(point.value), []);
    return { x: arrayOf(point.x, shape), value, iterations, converged };
  },
);
