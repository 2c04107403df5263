// Diagonals and bands of matrices.

import type { DType } from '../../../types/dtype.js';
import type { DTypeOf } from '../../../types/promotion.js';
import { dtypes, toOptionalDType } from '../../core/dtype.js';
import { fail } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { BLANK } from '../../primitives/creation/blank.js';
import { writtenZerosView, zerosView } from '../../primitives/creation/zeros.js';
import { choose } from '../../primitives/elementwise/common.js';
import { diagonalView } from '../../primitives/shape/diagonal.js';
import { SLIDING_WINDOWS } from '../../primitives/shape/sliding-window.js';
import { copyInto } from '../../primitives/support/assign.js';
import { scalarView } from '../../primitives/support/constants.js';
import { CAST, copyOf } from '../../primitives/support/copy.js';
import { broadcasted, readOnly, sliced } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import type { CreationOptions } from '../creation/filled.js';
import {
  readOptions,
  splitOptions,
  toAxis,
  toInteger,
  toOrder,
  toShape,
} from '../support/arguments.js';
import { toMatrices, toView, toViewOfRank } from '../support/convert.js';
import { type OutOptions, resultOf, toOut } from '../support/output.js';

export interface KOptions {
  /** Which diagonal: 0 is the main one, and positive ones lie above it. @default 0 */
  k?: number;
}

export interface DiagonalOptions {
  /** Which diagonal: 0 is the main one, and positive ones lie above it. @default 0 */
  offset?: number;
  /** The axis of the rows. @default 0 */
  axis1?: number;
  /** The axis of the columns. @default 1 */
  axis2?: number;
}

/**
 * A read-only view of a diagonal, which becomes the last axis.
 * @example nd.diagonal([[1, 2, 3], [4, 5, 6]], { offset: 1 }) // => [2, 6]
 */
export const diagonal = op(
  'diagonal',
  <X extends ArrayLike>(x: X, options?: DiagonalOptions): NDArray<DTypeOf<X>> => {
    const { offset = 0, axis1 = 0, axis2 = 1 } = readOptions(options, ['offset', 'axis1', 'axis2']);
    const view = toMatrices(x);
    const rows = toAxis(axis1, view.rank, 'axis1');
    const columns = toAxis(axis2, view.rank, 'axis2');
    if (rows === columns) fail('ERR_ND_AXIS', `axis1 and axis2 are both axis ${rows}`);
    return wrap(readOnly(diagonalView(view, toInteger(offset, 'offset'), rows, columns)));
  },
);

/**
 * A copy of the diagonal of each matrix in the last two axes.
 * @example nd.matrixDiagPart([[[1, 2], [3, 4]], [[5, 6], [7, 8]]]) // => [[1, 4], [5, 8]]
 */
export const matrixDiagPart = op(
  'matrixDiagPart',
  <X extends ArrayLike, O extends DType = DTypeOf<X>>(
    x: X,
    options?: KOptions & OutOptions<O>,
  ): NDArray<NoInfer<O>> => {
    const { k = 0, out } = readOptions(options, ['k', 'out']);
    const source = diagonalView(toMatrices(x), toInteger(k, 'k'));
    return resultOf(out, CAST([source], { dtype: source.dtype }, toOut(out)));
  },
);

/** @internal Square matrices with the last axis of `values` on diagonal `k`. */
export function diagonalMatrices(values: View, k: number): View {
  const side = values.shape[values.rank - 1] + Math.abs(k);
  // One large matrix has pages that its diagonal never touches.
  const zeros = values.rank === 1 ? zerosView : writtenZerosView;
  const matrices = zeros([...values.shape.slice(0, -1), side, side], values.dtype);
  copyInto(diagonalView(matrices, k), values);
  return matrices;
}

/**
 * Square matrices with the last axis of `d` on their diagonal, and zeros elsewhere.
 * @example nd.matrixDiag([1, 2]) // => [[1, 0], [0, 2]]
 */
export const matrixDiag = op(
  'matrixDiag',
  <X extends ArrayLike>(d: X, options?: KOptions): NDArray<DTypeOf<X>> => {
    const { k = 0 } = readOptions(options, ['k']);
    const offset = toInteger(k, 'k');
    return wrap(diagonalMatrices(toViewOfRank(d, 1), offset));
  },
);

/**
 * A copy of `x` with the diagonal of each matrix replaced by `d`, which is broadcast and cast.
 * @example nd.matrixSetDiag([[1, 2], [3, 4]], [0, 9]) // => [[0, 2], [3, 9]]
 */
export const matrixSetDiag = op(
  'matrixSetDiag',
  <X extends ArrayLike>(x: X, d: ArrayLike, options?: KOptions): NDArray<DTypeOf<X>> => {
    const { k = 0 } = readOptions(options, ['k']);
    const offset = toInteger(k, 'k');
    const source = toMatrices(x);
    const values = broadcasted(toView(d, source.dtype), diagonalView(source, offset).shape);
    const result = copyOf(source);
    copyInto(diagonalView(result, offset), values);
    return wrap(result);
  },
);

/** @internal `x` with zeros outside the diagonals from `lowest` to `highest`. */
export function keepBand<D extends DType>(
  view: View,
  lowest: number,
  highest: number,
  out?: unknown,
): NDArray<D> {
  const { shape, dtype } = view;
  if (view.size === 0) return resultOf(out, BLANK([], { shape, dtype }, toOut(out)));
  const rows = shape[view.rank - 2];
  const columns = shape[view.rank - 1];
  // One flag for each diagonal, seen as a matrix whose rows each start one flag earlier.
  const flags = writtenZerosView([rows + columns], dtypes.bool);
  const first = Math.max(rows + lowest, 0);
  const end = Math.min(rows + highest + 1, rows + columns);
  copyInto(sliced(flags, 0, first, Math.max(end - first, 0)), scalarView(true, dtypes.bool));
  const windows = SLIDING_WINDOWS(flags, { axes: [0], sizes: [columns] });
  const mask = sliced(windows, 0, rows, rows, -1);
  return resultOf(out, choose(mask, view, scalarView(0, dtype), dtype, toOut(out)));
}

/**
 * Keeps `lower` diagonals below the main one and `upper` above, and zeros the rest. A negative
 * count keeps that whole triangle.
 * @example nd.matrixBandPart(nd.ones([3, 3]), 0, 1) // => [[1, 1, 0], [0, 1, 1], [0, 0, 1]]
 */
export const matrixBandPart = op(
  'matrixBandPart',
  <X extends ArrayLike, O extends DType = DTypeOf<X>>(
    x: X,
    lower: number,
    upper: number,
    options?: OutOptions<O>,
  ): NDArray<NoInfer<O>> => {
    const { out } = readOptions(options, ['out']);
    const [below, above] = [toInteger(lower, 'lower'), toInteger(upper, 'upper')];
    return keepBand(
      toMatrices(x),
      below < 0 ? -Infinity : -below,
      above < 0 ? Infinity : above,
      out,
    );
  },
);

export type EyeOptions<D extends DType = DType> = CreationOptions<D> & KOptions;

export interface Eye {
  <D extends DType = 'float64'>(
    n: number,
    m?: number,
    options?: EyeOptions<D>,
  ): NDArray<NoInfer<D>>;
  <D extends DType = 'float64'>(n: number, options: EyeOptions<D>): NDArray<NoInfer<D>>;
}

/**
 * An `n` by `m` matrix (square by default) with ones on diagonal `k`.
 * @defaultOf dtype 'float64'
 * @example nd.eye(2, 3, { k: 1 }) // => [[0, 1, 0], [0, 0, 1]]
 */
export const eye = op(
  'eye',
  (n: unknown, ...rest: unknown[]): NDArray => {
    const [[m = n], options] = splitOptions<EyeOptions>(rest, 1);
    const { k = 0, dtype, order } = readOptions(options, ['k', 'dtype', 'order']);
    const offset = toInteger(k, 'k');
    const result = writtenZerosView(
      toShape([n, m]),
      toOptionalDType(dtype) ?? dtypes.float64,
      toOrder(order),
    );
    copyInto(diagonalView(result, offset), scalarView(1, result.dtype));
    return wrap(result);
  },
  3,
) as Eye;

/**
 * The `n` by `n` identity matrix.
 * @defaultOf dtype 'float64'
 * @example nd.identity(2) // => [[1, 0], [0, 1]]
 */
export const identity = op(
  'identity',
  <D extends DType = 'float64'>(n: number, options?: CreationOptions<D>): NDArray<NoInfer<D>> =>
    eye(n, n, readOptions(options, ['dtype', 'order'])),
);
