// Cutting an array into views.

import type { DTypeOf } from '../../../types/promotion.js';
import { fail } from '../../core/errors.js';
import { type ArrayLike, type Integers, isNDArray, type NDArray } from '../../core/ndarray.js';
import { range } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { resolveSlice } from '../../primitives/indexing/basic-index.js';
import { tensorAlong } from '../../primitives/shape/along-dimension.js';
import { sliced } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { readOptions, toAxis, toInteger, toIntegers } from '../support/arguments.js';
import { toView, toViewOfRank } from '../support/convert.js';
import { checkArrayCount } from './many.js';

export interface SplitOptions {
  /** The axis to cut along. @default 0 */
  axis?: number;
}

export type Split = <X extends ArrayLike>(
  x: X,
  indicesOrSections: Integers,
  options?: SplitOptions,
) => NDArray<DTypeOf<X>>[];

export type FixedSplit = <X extends ArrayLike>(
  x: X,
  indicesOrSections: Integers,
) => NDArray<DTypeOf<X>>[];

/** The first sections are one longer where the size does not divide. */
function sectionEnds(view: View, size: number, sections: number, mustDivide: boolean): number[] {
  if (sections < 1) fail('ERR_ND_VALUE', `needs at least 1 section, got ${sections}`);
  const longer = size % sections;
  if (mustDivide && longer !== 0) {
    fail('ERR_ND_SHAPE', `size ${size} does not divide into ${sections} sections; use arraySplit`);
  }
  checkArrayCount(sections, view.rank);
  const length = (size - longer) / sections;
  return range(sections - 1).map((index) => (index + 1) * length + Math.min(index + 1, longer));
}

function cut(view: View, axis: number, where: unknown, mustDivide: boolean): never[] {
  const size = view.shape[axis];
  const isCount = typeof where !== 'object' || (isNDArray(where) && where.ndim === 0);
  const ends = isCount
    ? sectionEnds(view, size, toInteger(where, 'sections'), mustDivide)
    : toIntegers(where, 'indices');
  checkArrayCount(ends.length + 1, view.rank);
  return [0, ...ends].map((start, index) => {
    const part = resolveSlice({ start, stop: ends[index], step: 1 }, size);
    return wrap(sliced(view, axis, ...part)) as never;
  });
}

function splitter(name: string, mustDivide: boolean): Split {
  return op<Split>(name, (x, indicesOrSections, options) => {
    const { axis = 0 } = readOptions(options, ['axis']);
    const view = toView(x);
    return cut(view, toAxis(axis, view.rank), indicesOrSections, mustDivide);
  });
}

function fixedSplitter(name: string, leastRank: number, axis: number): FixedSplit {
  return op<FixedSplit>(name, (x, indicesOrSections) => {
    const view = toViewOfRank(x, leastRank);
    return cut(view, Math.min(axis, view.rank - 1), indicesOrSections, true);
  });
}

/**
 * Views of a number of equal sections, or of the parts between a list of indices.
 * @example nd.split([1, 2, 3, 4], 2) // => [[1, 2], [3, 4]]
 * nd.split([1, 2, 3, 4], [1, 3]) // => [[1], [2, 3], [4]]
 */
export const split = splitter('split', true);

/**
 * Like `split`, but the first sections may be one longer than the rest.
 * @example nd.arraySplit([1, 2, 3], 2) // => [[1, 2], [3]]
 */
export const arraySplit = splitter('arraySplit', false);

/**
 * `split` along the first axis, of at least two.
 * @example nd.vsplit([[1, 2], [3, 4]], 2) // => [[[1, 2]], [[3, 4]]]
 */
export const vsplit = fixedSplitter('vsplit', 2, 0);

/**
 * `split` along the second axis, or along a vector.
 * @example nd.hsplit([[1, 2], [3, 4]], 2) // => [[[1], [3]], [[2], [4]]]
 */
export const hsplit = fixedSplitter('hsplit', 1, 1);

/**
 * `split` along the third axis.
 * @example nd.dsplit([[[1, 2]]], 2) // => [[[[1]]], [[[2]]]]
 */
export const dsplit = fixedSplitter('dsplit', 3, 2);

/**
 * Views of the slices along an axis, the first by default, without that axis. Undoes `stack`.
 * @example nd.unstack([[1, 2], [3, 4]], { axis: 1 }) // => [[1, 3], [2, 4]]
 */
export const unstack = op(
  'unstack',
  <X extends ArrayLike>(x: X, options?: SplitOptions): NDArray<DTypeOf<X>>[] => {
    const { axis: along = 0 } = readOptions(options, ['axis']);
    const view = toViewOfRank(x, 1);
    const axis = toAxis(along, view.rank);
    checkArrayCount(view.shape[axis], view.rank);
    const others = view.otherAxes([axis]);
    return range(view.shape[axis]).map((index) => wrap(tensorAlong(view, others, index)));
  },
);
