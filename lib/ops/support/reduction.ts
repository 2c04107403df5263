// The `axis` and `keepdims` options, as every reduction reads them.

import type { DType } from '../../../types/dtype.js';
import { fail, showShape } from '../../core/errors.js';
import type { Integers } from '../../core/ndarray.js';
import { range, type Shape } from '../../core/shape.js';
import type { ReducedAxes } from '../../primitives/reductions/define.js';
import { toAxes, toAxis, toBoolean } from './arguments.js';
import type { OutOptions } from './output.js';

export interface AxesOptions {
  /** The axes to reduce, or `null` for all of them. @default null */
  axis?: Integers | null;
  /** Whether the reduced axes stay, with size 1. @default false */
  keepdims?: boolean;
}

export interface ReductionOptions<O extends DType = DType> extends AxesOptions, OutOptions<O> {}

/** Which axes of an array are reduced. */
export interface Reduction extends ReducedAxes {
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
  let count = 1;
  for (let at = 0; at < axes.length; at++) count *= input[axes[at]];
  return { axes, keepdims: toBoolean(keepdims, 'keepdims', false), count };
}

/** For a reduction with no identity, such as `max`. */
export function requireElements(input: Shape, reduction: Reduction): void {
  if (reduction.count > 0) return;
  const where = `axes ${showShape(reduction.axes)} of shape ${showShape(input)}`;
  fail('ERR_ND_SHAPE', `there are no elements along ${where}`);
}
