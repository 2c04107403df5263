// Triangles and diagonals, under NumPy's names.

import type { DType } from '../../../types/dtype.js';
import type { DTypeOf } from '../../../types/promotion.js';
import { dtypes, toOptionalDType } from '../../core/dtype.js';
import { fail, showShape } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { wrap } from '../../memory/scope.js';
import { diagonalView } from '../../primitives/shape/diagonal.js';
import { scalarView } from '../../primitives/support/constants.js';
import { broadcasted, readOnly, reshaped } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import type { DTypeOptions } from '../creation/from-values.js';
import { readOptions, splitOptions, toInteger, toShape } from '../support/arguments.js';
import { toView, toViewOfRank } from '../support/convert.js';
import type { OutOptions } from '../support/output.js';
import { diagonalMatrices, type KOptions, keepBand } from './diagonal.js';

export type Triangle = <X extends ArrayLike, O extends DType = DTypeOf<X>>(
  x: X,
  options?: KOptions & OutOptions<O>,
) => NDArray<NoInfer<O>>;

function triangle(name: string, bandOf: (k: number) => [number, number]): Triangle {
  return op<Triangle>(name, (x, options) => {
    const { k = 0, out } = readOptions(options, ['k', 'out']);
    const view = toViewOfRank(x, 1);
    // As in NumPy, a vector stands for every row of a square matrix.
    const matrices = view.rank === 1 ? broadcasted(view, [view.size, view.size]) : view;
    return keepBand(matrices, ...bandOf(toInteger(k, 'k')), out);
  });
}

/**
 * A copy with zeros above diagonal `k` of each matrix in the last two axes.
 * @example nd.tril([[1, 2], [3, 4]]) // => [[1, 0], [3, 4]]
 */
export const tril = triangle('tril', (k) => [-Infinity, k]);

/**
 * A copy with zeros below diagonal `k` of each matrix in the last two axes.
 * @example nd.triu([[1, 2], [3, 4]], { k: 1 }) // => [[0, 2], [0, 0]]
 */
export const triu = triangle('triu', (k) => [k, Infinity]);

export type TriOptions<D extends DType = DType> = DTypeOptions<D> & KOptions;

export interface Tri {
  <D extends DType = 'float64'>(
    n: number,
    m?: number,
    options?: TriOptions<D>,
  ): NDArray<NoInfer<D>>;
  <D extends DType = 'float64'>(n: number, options: TriOptions<D>): NDArray<NoInfer<D>>;
}

/**
 * An `n` by `m` matrix (square by default) with ones on and below diagonal `k`.
 * @defaultOf dtype 'float64'
 * @example nd.tri(2, 3) // => [[1, 0, 0], [1, 1, 0]]
 */
export const tri = op(
  'tri',
  (n: unknown, ...rest: unknown[]): NDArray => {
    const [[m = n], options] = splitOptions<TriOptions>(rest, 1);
    const { k = 0, dtype } = readOptions(options, ['k', 'dtype']);
    const one = scalarView(1, toOptionalDType(dtype) ?? dtypes.float64);
    return keepBand(broadcasted(one, toShape([n, m])), -Infinity, toInteger(k, 'k'));
  },
  3,
) as Tri;

/**
 * From a vector, a square matrix with it on diagonal `k`; from a matrix, a read-only view of that
 * diagonal.
 * @example nd.diag([1, 2]) // => [[1, 0], [0, 2]]
 * nd.diag([[1, 2], [3, 4]]) // => [1, 4]
 */
export const diag = op(
  'diag',
  <X extends ArrayLike>(x: X, options?: KOptions): NDArray<DTypeOf<X>> => {
    const { k = 0 } = readOptions(options, ['k']);
    const offset = toInteger(k, 'k');
    const view = toView(x);
    if (view.rank === 1) return wrap(diagonalMatrices(view, offset));
    if (view.rank === 2) return wrap(readOnly(diagonalView(view, offset)));
    return fail('ERR_ND_SHAPE', `needs 1 or 2 axes, got shape ${showShape(view.shape)}`);
  },
);

/**
 * A square matrix with the elements of `x`, in C order, on diagonal `k`.
 * @example nd.diagflat([[1], [2]]) // => [[1, 0], [0, 2]]
 */
export const diagflat = op(
  'diagflat',
  <X extends ArrayLike>(x: X, options?: KOptions): NDArray<DTypeOf<X>> => {
    const { k = 0 } = readOptions(options, ['k']);
    const view = toView(x);
    return wrap(diagonalMatrices(reshaped(view, [view.size]), toInteger(k, 'k')));
  },
);
