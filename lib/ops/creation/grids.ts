// The coordinates of the points of a regular grid.

import type { DType } from '../../../types/dtype.js';
import type { DTypeOf } from '../../../types/promotion.js';
import { type DTypeInfo, dtypes, isInteger, toDType } from '../../core/dtype.js';
import { fail } from '../../core/errors.js';
import type { ArrayLike, Integers, NDArray } from '../../core/ndarray.js';
import { checkRank, sizeOf } from '../../core/shape.js';
import type { Slice } from '../../core/slice.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { BLANK } from '../../primitives/creation/blank.js';
import { RAMP, rampView } from '../../primitives/creation/ranges.js';
import { STACK } from '../../primitives/shape/concatenate.js';
import { FILL } from '../../primitives/support/copy.js';
import { broadcasted } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { popOptions, readOptions, toBoolean, toShape } from '../support/arguments.js';
import { arrayFrom, requireFunction } from '../support/callbacks.js';
import { onOwnAxes } from '../support/open-grid.js';
import type { DTypeOptions } from './from-values.js';
import { type GridRange, toGridRange } from './grid-ranges.js';

function rampOf({ count, first, step }: GridRange, dtype: DTypeInfo): View {
  // Whole numbers wrap in an integer dtype, as those of `arange` do.
  if (isInteger(dtype) && Number.isInteger(first) && Number.isInteger(step)) {
    return rampView(count, first, step, dtype);
  }
  return RAMP([], { count, first, step, working: dtypes.float64, dtype });
}

const shapeOf = (ranges: readonly GridRange[]): number[] => ranges.map(({ count }) => count);

function openGrid(ranges: readonly GridRange[], dtype: DTypeInfo): View[] {
  return onOwnAxes(ranges.map((range) => rampOf(range, dtype)));
}

function stackedGrid(ranges: readonly GridRange[], dtype: DTypeInfo): View {
  const stacked = toShape([ranges.length, ...shapeOf(ranges)]);
  if (sizeOf(stacked) === 0) return BLANK([], { shape: stacked, dtype });
  const shape = stacked.slice(1);
  const grids = openGrid(ranges, dtype).map((grid) => broadcasted(grid, shape));
  return STACK(grids, { axis: 0, dtype });
}

function readGrid(args: unknown[]): [GridRange[], DTypeInfo] {
  const { dtype = 'float64' } = readOptions(popOptions<DTypeOptions>(args), ['dtype']);
  if (args.length === 0) fail('ERR_ND_ARGUMENT', 'needs at least one range');
  checkRank(args.length);
  return [args.map((range) => toGridRange(range, args.length === 1)), toDType(dtype)];
}

type Range = Slice | string;

export interface Mgrid {
  (...ranges: Range[]): NDArray<'float64'>;
  <D extends DType = 'float64'>(
    ...args: [...ranges: Range[], options: DTypeOptions<D>]
  ): NDArray<NoInfer<D>>;
}

/**
 * The coordinates of every point of a grid, stacked along a new first axis. Each range is a `slice`
 * or a string, and may have fractions. In a string, a step such as `5j` asks for that many values,
 * with the stop included. One range gives just its values.
 * @defaultOf dtype 'float64'
 * @example nd.mgrid(nd.slice(0, 2), nd.slice(0, 1, 0.5)) // => [[[0, 0], [1, 1]], [[0, 0.5], [0, 0.5]]]
 * nd.mgrid('-1:1:5j') // => [-1, -0.5, 0, 0.5, 1]
 */
export const mgrid = op(
  'mgrid',
  (...args: unknown[]): NDArray => {
    const [ranges, dtype] = readGrid(args);
    return wrap(ranges.length === 1 ? rampOf(ranges[0], dtype) : stackedGrid(ranges, dtype));
  },
  Infinity,
) as Mgrid;

type OpenGrid<Rs extends Range[], D extends DType> = Rs extends [Range]
  ? NDArray<D>
  : { [K in keyof Rs]: NDArray<D> };

export interface Ogrid {
  <Rs extends Range[]>(...ranges: Rs): OpenGrid<Rs, 'float64'>;
  <Rs extends Range[], D extends DType = 'float64'>(
    ...args: [...ranges: Rs, options: DTypeOptions<D>]
  ): OpenGrid<Rs, NoInfer<D>>;
}

/**
 * Like `mgrid`, but gives a list of arrays that each have size 1 on the other axes, to be
 * broadcast. One range gives just its values, and no list.
 * @defaultOf dtype 'float64'
 * @example nd.ogrid(nd.slice(0, 2), '0:1:3j') // => [[[0], [1]], [[0, 0.5, 1]]]
 */
export const ogrid = op(
  'ogrid',
  (...args: unknown[]): NDArray | NDArray[] => {
    const grids = openGrid(...readGrid(args)).map((grid) => wrap(grid));
    return grids.length === 1 ? grids[0] : grids;
  },
  Infinity,
) as unknown as Ogrid;

function indexRanges(shape: unknown): GridRange[] {
  return toShape(shape).map((count) => ({ count, first: 0, step: 1 }));
}

export interface IndicesOptions<D extends DType = DType, S extends boolean = boolean>
  extends DTypeOptions<D> {
  /** True gives a list of arrays that each have size 1 on the other axes. @default false */
  sparse?: S;
}

export type Indices = <D extends DType = 'int64', S extends boolean = false>(
  shape: Integers,
  options?: IndicesOptions<D, S>,
) => S extends true ? NDArray<NoInfer<D>>[] : NDArray<NoInfer<D>>;

/**
 * The index along each axis of every element of `shape`, stacked along a new first axis.
 * @defaultOf dtype 'int64'
 * @example nd.indices([2, 2]) // => [[[0n, 0n], [1n, 1n]], [[0n, 1n], [0n, 1n]]]
 */
export const indices = op(
  'indices',
  (shape: unknown, options?: IndicesOptions): NDArray | NDArray[] => {
    const { dtype: name = 'int64', sparse } = readOptions(options, ['dtype', 'sparse']);
    const [ranges, dtype] = [indexRanges(shape), toDType(name)];
    if (!toBoolean(sparse, 'sparse', false)) return wrap(stackedGrid(ranges, dtype));
    return openGrid(ranges, dtype).map((grid) => wrap(grid));
  },
) as Indices;

export interface FromfunctionOptions<D extends DType = DType> {
  /** The dtype of the indices that `fn` is given. @default 'float64' */
  dtype?: D;
}

/**
 * What `fn` returns for the indices of `shape`. It is called once, with an array of that shape for
 * each axis. As in `scope`, the other arrays that it makes are disposed unless it keeps them.
 * @example nd.fromfunction((i, j) => i.multiply(10).add(j), [2, 2]) // => [[0, 1], [10, 11]]
 */
export const fromfunction = op(
  'fromfunction',
  <R extends ArrayLike, D extends DType = 'float64'>(
    fn: (...indices: NDArray<NoInfer<D>>[]) => R,
    shape: Integers,
    options?: FromfunctionOptions<D>,
  ): NDArray<DTypeOf<R>> => {
    requireFunction(fn);
    const dtype = toDType(readOptions(options, ['dtype']).dtype ?? 'float64');
    const ranges = indexRanges(shape);
    const type = { shape: shapeOf(ranges), dtype };
    const grids = openGrid(ranges, dtype).map((grid) => wrap<D>(FILL([grid], type)));
    return wrap(arrayFrom(() => fn(...grids)));
  },
);
