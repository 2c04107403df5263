// The `axis` and `keepdims` options, as every reduction reads them.

import type { DType } from '../../../types/dtype.js';
import type { DTypeInfo } from '../../core/dtype.js';
import { fail, showShape } from '../../core/errors.js';
import type { Integers, NDArray } from '../../core/ndarray.js';
import { range, type Shape } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { allocate, emit } from '../../runtime/emit.js';
import type { Kernel } from '../../runtime/kernel.js';
import { toAxes, toAxis, toBoolean } from '../support/arguments.js';
import { type OutOptions, produce } from '../support/output.js';

export interface AxesOptions {
  /** The axes to reduce, or `null` for all of them. @default null */
  axis?: Integers | null;
  /** Whether the reduced axes stay, with size 1. @default false */
  keepdims?: boolean;
}

export interface ReductionOptions<O extends DType = DType> extends AxesOptions, OutOptions<O> {}

/** Which axes of an array are reduced, and the shapes that follow. */
export interface Reduction {
  /** In ascending order. */
  readonly axes: readonly number[];
  /** The result's shape. */
  readonly shape: Shape;
  /** The input's shape with the reduced axes as 1, which broadcasts against the input. */
  readonly keptShape: Shape;
  /** The number of elements behind each result. */
  readonly count: number;
}

function reducedAxes(axis: unknown, shape: Shape): number[] {
  if (axis === undefined || axis === null) return range(shape.length);
  if (typeof axis === 'number') return [toAxis(axis, shape.length)];
  return toAxes(axis, shape.length).sort((a, b) => a - b);
}

export function toReduction(input: Shape, axis: unknown, keepdims: unknown): Reduction {
  const axes = reducedAxes(axis, input);
  const keptShape: number[] = new Array(input.length);
  const dropped: number[] = new Array(input.length - axes.length);
  let count = 1;
  for (let index = 0, next = 0; index < input.length; index++) {
    if (next < axes.length && axes[next] === index) {
      count *= input[index];
      keptShape[index] = 1;
      next++;
    } else keptShape[index] = dropped[index - next] = input[index];
  }
  const shape = toBoolean(keepdims, 'keepdims', false) ? keptShape : dropped;
  return { axes, shape, keptShape, count };
}

/** For a reduction with no identity, such as `max`. */
export function requireElements(input: Shape, reduction: Reduction): void {
  if (reduction.count > 0) return;
  const where = `axes ${showShape(reduction.axes)} of shape ${showShape(input)}`;
  fail('ERR_ND_SHAPE', `there are no elements along ${where}`);
}

/** A view of the result's shape, seen with `keptShape`. */
function withKeptAxes(result: View, reduction: Reduction): View {
  const { axes, keptShape } = reduction;
  if (result.rank === keptShape.length) return result;
  const strides: number[] = new Array(keptShape.length);
  for (let index = 0, next = 0; index < strides.length; index++) {
    const isReduced = next < axes.length && axes[next] === index;
    strides[index] = isReduced ? 1 : result.strides[index - next];
    if (isReduced) next++;
  }
  return result.restride(keptShape, strides);
}

/** As `produce`, but `write` gets a target of any strides with `keptShape`. */
export function produceReduced<D extends DType>(
  out: unknown,
  reduction: Reduction,
  dtype: DTypeInfo,
  write: (target: View) => void,
): NDArray<D> {
  return produce(out, reduction.shape, dtype, 'strided', (target) =>
    write(withKeptAxes(target, reduction)),
  );
}

/** A temporary with `keptShape`, from a kernel such as `sum` or `max`. */
export function reduced(
  kernel: Kernel,
  source: View,
  reduction: Reduction,
  dtype: DTypeInfo,
): View {
  const target = allocate(reduction.keptShape, dtype);
  emit(kernel, [target], [source]);
  return target;
}
