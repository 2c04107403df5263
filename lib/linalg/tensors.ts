// Systems whose rows and columns each span several axes.

import { fail, showShape } from '../core/errors.js';
import type { ArrayLike, Integers, NDArray } from '../core/ndarray.js';
import { sizeOf } from '../core/shape.js';
import type { View } from '../core/view.js';
import { wrap } from '../memory/scope.js';
import { readOptions, toAxes, toInteger } from '../ops/support/arguments.js';
import { toView } from '../ops/support/convert.js';
import { INV, SOLVE } from '../primitives/linalg/solve.js';
import { castTo } from '../primitives/support/copy.js';
import { reshaped, withAxesLast } from '../primitives/support/views.js';
import { op } from '../runtime/op.js';
import { type FactorOf, factorDType, type SolutionOf, toSystem } from './operands.js';

export interface TensorinvOptions {
  /** How many of the first axes make the rows. @default 2 */
  ind?: number;
}

export interface TensorsolveOptions {
  /** Axes of `a` to move to the end first, in this order. @default None */
  axes?: Integers;
}

/** The square matrix whose rows span the first `count` axes. */
function asSquare(x: View, count: number): View {
  const [rows, columns] = [sizeOf(x.shape.slice(0, count)), sizeOf(x.shape.slice(count))];
  if (rows === columns) return reshaped(x, [rows, columns]);
  const parts = `the first ${count} axes of shape ${showShape(x.shape)} and the others`;
  return fail('ERR_ND_SHAPE', `${parts} must hold as many elements, got ${rows} and ${columns}`);
}

/**
 * The inverse under `tensordot` over `ind` axes. It has the last axes of `x`, and then the first `ind`.
 * @example nd.linalg.tensorinv(nd.eye(6).reshape([2, 3, 6])).shape // => [6, 2, 3]
 */
export const tensorinv = op(
  'linalg.tensorinv',
  <X extends ArrayLike>(x: X, options?: TensorinvOptions): NDArray<FactorOf<X>> => {
    const { ind = 2 } = readOptions(options, ['ind']);
    const count = toInteger(ind, 'ind');
    if (count < 1) fail('ERR_ND_VALUE', `ind must be at least 1, got ${count}`);
    const view = toView(x);
    const matrix = asSquare(castTo(view, factorDType(view.dtype)), count);
    const shape = [...view.shape.slice(count), ...view.shape.slice(0, count)];
    return wrap(reshaped(INV([matrix], { zerosIfSingular: false }), shape));
  },
);

/**
 * The `x` for which `tensordot(a, x, { axes: x.ndim })` is `b`. The shape of `a` is that of `b`, and
 * then that of `x`.
 * @example nd.linalg.tensorsolve([[[2, 0]], [[1, 1]]], [4, 5]) // => [[2, 3]]
 */
export const tensorsolve = op(
  'linalg.tensorsolve',
  <A extends ArrayLike, B extends ArrayLike>(
    a: A,
    b: B,
    options?: TensorsolveOptions,
  ): NDArray<SolutionOf<A, B>> => {
    const { axes = [] } = readOptions(options, ['axes']);
    const [given, sides] = [toView(a), toView(b)];
    const moved = withAxesLast(given, toAxes(axes, given.rank, 'axes'));
    if (sides.rank > moved.rank || sizeOf(moved.shape.slice(0, sides.rank)) !== sides.size) {
      const shapes = `${showShape(moved.shape)} and ${showShape(sides.shape)}`;
      fail('ERR_ND_SHAPE', `the shape of a must start with that of b, got ${shapes}`);
    }
    const system = toSystem(asSquare(moved, sides.rank), wrap(reshaped(sides, [sides.size])));
    return wrap(reshaped(SOLVE([system.a, system.b], undefined), moved.shape.slice(sides.rank)));
  },
);
