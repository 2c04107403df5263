// Tensors along dimensions (TADs), as in ND4J: the views that keep some axes and fix the others.

import type { DType } from '../../../types/dtype.js';
import type { BinaryResult, DTypeOf } from '../../../types/promotion.js';
import { fail, failReceiver, show, showShape } from '../../core/errors.js';
import {
  type ArrayLike,
  type Integers,
  isNDArray,
  type NDArray,
  viewOf,
} from '../../core/ndarray.js';
import { type Shape, sameShape, sizeOf, wrapIndex } from '../../core/shape.js';
import { View } from '../../core/view.js';
import { untrack, wrap } from '../../memory/scope.js';
import { countTensors, tensorAlong } from '../../primitives/shape/along-dimension.js';
import { reshaped } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import type { UfuncOptions } from '../elementwise/apply.js';
import { binaryOps } from '../elementwise/binary.js';
import type { BinaryRules } from '../elementwise/binary-rules.js';
import type { ToleranceOptions } from '../elementwise/comparison.js';
import { toAxes, toInteger } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { toOperand } from '../support/operands.js';

/** What `tensorsAlongDimension` returns: an iterable of views, each made when it is asked for. */
export interface TensorsAlongDimension<D extends DType = DType> extends Iterable<NDArray<D>> {
  /** The number of views. */
  readonly length: number;
  /** One view. A negative index counts from the end. One out of range throws. */
  at(index: number | bigint): NDArray<D>;
}

function toDimensions(dims: unknown, rank: number): number[] {
  return toAxes(dims, rank, 'dims').sort((a, b) => a - b);
}

function tensorAt(view: View, kept: readonly number[], index: unknown): View {
  return tensorAlong(view, kept, wrapIndex(toInteger(index, 'index'), countTensors(view, kept)));
}

/**
 * The view that keeps the axes `dims`, in ascending order, and fixes the others. `index` counts
 * over those others in C order, whatever the layout.
 * @example nd.tensorAlongDimension([[1, 2, 3], [4, 5, 6]], 1, [0]) // => [2, 5]
 */
export const tensorAlongDimension = op(
  'tensorAlongDimension',
  <X extends ArrayLike>(x: X, index: number | bigint, dims: Integers): NDArray<DTypeOf<X>> => {
    const view = toView(x);
    return wrap(tensorAt(view, toDimensions(dims, view.rank), index));
  },
);

class Tensors<D extends DType> implements TensorsAlongDimension<D> {
  static readonly #at = op('tensorsAlongDimension', (tensors: Tensors<DType>, index: unknown) =>
    wrap(tensorAt(viewOf(tensors.#source), tensors.#kept, index)),
  );

  static #own(self: unknown): Tensors<DType> {
    if (typeof self === 'object' && self !== null && #source in self) return self;
    return failReceiver('a list of tensors', self);
  }

  readonly length: number;
  readonly #source: NDArray;
  readonly #kept: readonly number[];

  constructor(source: NDArray, kept: readonly number[]) {
    this.length = countTensors(viewOf(source), kept);
    this.#source = source;
    this.#kept = kept;
  }

  at(index: number | bigint): NDArray<D> {
    return Tensors.#at(Tensors.#own(this), index) as NDArray<D>;
  }

  *[Symbol.iterator](): Iterator<NDArray<D>> {
    for (let index = 0; index < Tensors.#own(this).length; index++) yield this.at(index);
  }
}

/**
 * Every `tensorAlongDimension` of `x`, as a lazy iterable with `length` and `at`.
 * @example [...nd.tensorsAlongDimension([[1, 2], [3, 4]], 0)] // => [[1, 3], [2, 4]]
 */
export const tensorsAlongDimension = op(
  'tensorsAlongDimension',
  <X extends ArrayLike>(x: X, dims: Integers): TensorsAlongDimension<DTypeOf<X>> => {
    const view = toView(x);
    const kept = toDimensions(dims, view.rank);
    if (isNDArray(x)) return new Tensors(x, kept);
    // The user has no handle on a converted array, so the iterable keeps it.
    const converted = wrap(view);
    untrack(converted);
    return new Tensors(converted, kept);
  },
);

/** `y` with the rank of `shape`, ready to broadcast along the axes that are not kept. */
function alignWithTensors(y: View, shape: Shape, kept: readonly number[]): View {
  const tensorShape = kept.map((axis) => shape[axis]);
  const withoutOnes = (sizes: Shape): Shape => sizes.filter((size) => size !== 1);
  const own = withoutOnes(y.shape);
  const size = sizeOf(tensorShape);
  if (!sameShape(own, withoutOnes(tensorShape)) && !sameShape(own, [size])) {
    const tensor = `${showShape(tensorShape)} (${size} elements)`;
    const along = `the tensors of ${showShape(shape)} along ${showShape(kept)}`;
    const given = `${showShape(y.shape)} (${y.size} elements)`;
    fail('ERR_ND_SHAPE', `y has shape ${given}, but ${along} have shape ${tensor}`);
  }
  return reshaped(
    y,
    shape.map((length, axis) => (kept.includes(axis) ? length : 1)),
  );
}

/** The name of a binary op, such as `'add'`. */
export type BinaryOpName = keyof BinaryRules;

/**
 * Applies the binary op named `op` between every tensor of `x` along `dims`, and `y`. Sizes of 1
 * aside, `y` has those tensors' shape, or is flat with their size. The options are the op's own.
 * @example nd.broadcastAlong('add', [[1, 2], [3, 4]], [10, 20], 0) // => [[11, 12], [23, 24]]
 */
export const broadcastAlong = op(
  'broadcastAlong',
  <
    N extends BinaryOpName,
    X extends ArrayLike,
    Y extends ArrayLike,
    T extends DType = BinaryResult<BinaryRules[N], X, Y>,
    O extends DType = T,
  >(
    op: N,
    x: X,
    y: Y,
    dims: Integers,
    options?: UfuncOptions<O, T> & (N extends 'isclose' ? ToleranceOptions : unknown),
  ): NDArray<NoInfer<O>> => {
    const apply = binaryOps.get(op) ?? fail('ERR_ND_ARGUMENT', `${show(op)} is not a binary op`);
    const left = toView(x);
    const right = toOperand(y);
    const kept = toDimensions(dims, left.rank);
    const aligned = alignWithTensors(right instanceof View ? right : toView(0), left.shape, kept);
    // Scalars go to the op as they came, to stay weak.
    const operands = [Array.isArray(x) ? wrap(left) : x, right instanceof View ? wrap(aligned) : y];
    return apply(operands[0] as never, operands[1] as never, options as never) as NDArray<O>;
  },
);
