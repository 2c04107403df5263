// The indices of triangles and diagonals, to spread into `get` and `set`.

import { dtypes } from '../../core/dtype.js';
import { fail, showShape } from '../../core/errors.js';
import { type ArrayLike, type NDArray, viewOf } from '../../core/ndarray.js';
import { checkRank, range, type Shape } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { rampView } from '../../primitives/creation/ranges.js';
import { unravel } from '../../primitives/indexing/indices.js';
import { maskPositions } from '../../primitives/indexing/mask.js';
import { scalarView } from '../../primitives/support/constants.js';
import { broadcasted } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { ones } from '../creation/filled.js';
import { nonzero } from '../indexing/nonzero.js';
import { readOptions, toCount, toInteger, toShape } from '../support/arguments.js';
import { arrayFrom, requireFunction } from '../support/callbacks.js';
import { toView } from '../support/convert.js';
import { type KOptions, keepBand } from './diagonal.js';

export type RowsAndColumns = [rows: NDArray<'int64'>, columns: NDArray<'int64'>];

/** The number of elements on and below diagonal `k`. The terms can pass 2^53 where it does not. */
function countUpTo([rows, columns]: Shape, k: number): number {
  const triangle = (side: bigint): bigint => (side > 0n ? (side * (side + 1n)) / 2n : 0n);
  const inEndlessRows = (diagonal: bigint): bigint =>
    triangle(diagonal + BigInt(rows)) - triangle(diagonal);
  const last = BigInt(Math.min(Math.max(k, -rows), columns));
  return Number(inEndlessRows(last) - inEndlessRows(last - BigInt(columns)));
}

/** The count comes from the shape, so that the call can be recorded. */
function bandIndices(shape: Shape, lowest: number, highest: number): RowsAndColumns {
  const mask = keepBand(broadcasted(scalarView(true, dtypes.bool), shape), lowest, highest);
  const count = countUpTo(shape, highest) - countUpTo(shape, lowest - 1);
  const [rows, columns] = unravel(maskPositions(viewOf(mask), count), shape);
  return [wrap(rows), wrap(columns)];
}

type Side = (shape: Shape, k: number) => RowsAndColumns;

const lower: Side = (shape, k) => bandIndices(shape, -Infinity, k);
const upper: Side = (shape, k) => bandIndices(shape, k, Infinity);

export interface TriangleIndicesOptions extends KOptions {
  /** The number of columns. @default The number of rows */
  m?: number;
}

export type TriangleIndices = (n: number, options?: TriangleIndicesOptions) => RowsAndColumns;
export type TriangleIndicesFrom = (x: ArrayLike, options?: KOptions) => RowsAndColumns;

function ofSize(name: string, side: Side): TriangleIndices {
  return op<TriangleIndices>(name, (n, options) => {
    const { k = 0, m = n } = readOptions(options, ['k', 'm']);
    return side(toShape([n, m]), toInteger(k, 'k'));
  });
}

function ofMatrix(name: string, side: Side): TriangleIndicesFrom {
  return op<TriangleIndicesFrom>(name, (x, options) => {
    const { k = 0 } = readOptions(options, ['k']);
    const { shape } = toView(x);
    if (shape.length !== 2) fail('ERR_ND_SHAPE', `needs 2 axes, got shape ${showShape(shape)}`);
    return side(shape, toInteger(k, 'k'));
  });
}

/**
 * The rows and the columns of the elements on and below diagonal `k`, in a matrix of `n` rows.
 * @example nd.trilIndices(2) // => [[0n, 1n, 1n], [0n, 0n, 1n]]
 */
export const trilIndices = ofSize('trilIndices', lower);

/**
 * The rows and the columns of the elements on and above diagonal `k`, in a matrix of `n` rows.
 * @example nd.arange(9).reshape([3, 3]).get(...nd.triuIndices(3, { k: 1 })) // => [1, 2, 5]
 */
export const triuIndices = ofSize('triuIndices', upper);

/**
 * `trilIndices` for the shape of the matrix `x`.
 * @example nd.trilIndicesFrom(nd.zeros([2, 3]), { k: -1 }) // => [[1n], [0n]]
 */
export const trilIndicesFrom = ofMatrix('trilIndicesFrom', lower);

/**
 * `triuIndices` for the shape of the matrix `x`.
 * @example nd.triuIndicesFrom(nd.zeros([2, 3]), { k: 2 }) // => [[0n], [2n]]
 */
export const triuIndicesFrom = ofMatrix('triuIndicesFrom', upper);

/**
 * The rows and the columns where `fn(ones, { k })` is not zero, for an `n` by `n` matrix of int64
 * ones. `tril` and `triu` are such functions.
 * @example nd.maskIndices(3, nd.triu, { k: 1 }) // => [[0n, 0n, 1n], [1n, 2n, 2n]]
 */
export const maskIndices = op(
  'maskIndices',
  (
    n: number,
    fn: (ones: NDArray<'int64'>, options: { k: number }) => ArrayLike,
    options?: KOptions,
  ): RowsAndColumns => {
    const { k = 0 } = readOptions(options, ['k']);
    requireFunction(fn);
    const [matrix, offset] = [ones([n, n], { dtype: 'int64' }), toInteger(k, 'k')];
    const mask = arrayFrom(() => fn(matrix, { k: offset }));
    if (mask.rank !== 2) {
      fail('ERR_ND_SHAPE', `the function must return a matrix, got shape ${showShape(mask.shape)}`);
    }
    return nonzero(wrap(mask)) as RowsAndColumns;
  },
);

/** @internal The size of every axis, of which there must be at least two. */
export function sideOfCube({ shape }: View): number {
  if (shape.length >= 2 && shape.every((size) => size === shape[0])) return shape[0];
  return fail('ERR_ND_SHAPE', `needs at least 2 axes of one size, got shape ${showShape(shape)}`);
}

function diagonalIndices(side: number, rank: number): NDArray<'int64'>[] {
  checkRank(rank);
  return range(rank).map(() => wrap(rampView(side, 0, 1, dtypes.int64)));
}

export interface DiagIndicesOptions {
  /** The number of axes. @default 2 */
  ndim?: number;
}

/**
 * The indices of the main diagonal of an array whose axes all have size `n`, as an array for each axis.
 * @example nd.diagIndices(2) // => [[0n, 1n], [0n, 1n]]
 */
export const diagIndices = op(
  'diagIndices',
  (n: number, options?: DiagIndicesOptions): NDArray<'int64'>[] => {
    const { ndim = 2 } = readOptions(options, ['ndim']);
    return diagonalIndices(toShape([n])[0], toCount(ndim, 'ndim'));
  },
);

/**
 * `diagIndices` for the shape of `x`, whose axes must all have one size.
 * @example nd.diagIndicesFrom(nd.zeros([2, 2])) // => [[0n, 1n], [0n, 1n]]
 */
export const diagIndicesFrom = op('diagIndicesFrom', (x: ArrayLike): NDArray<'int64'>[] => {
  const view = toView(x);
  return diagonalIndices(sideOfCube(view), view.rank);
});
