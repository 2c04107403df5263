import type { DType } from '../../../types/dtype.js';
import type { DTypeOf } from '../../../types/promotion.js';
import { toOptionalDType } from '../../core/dtype.js';
import { fail } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { range } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { copyOf, densify } from '../../primitives/support/copy.js';
import { withNewAxes } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import type { DTypeOptions } from '../creation/from-values.js';
import { readOptions } from '../support/arguments.js';
import { toView } from '../support/convert.js';

export type AtLeastOne = <X extends ArrayLike>(x: X) => NDArray<DTypeOf<X>>;

export interface AtLeast extends AtLeastOne {
  <Xs extends [ArrayLike, ArrayLike, ...ArrayLike[]]>(
    ...xs: Xs
  ): { [K in keyof Xs]: NDArray<DTypeOf<Xs[K]>> };
}

/** @internal Puts axes of size 1 in front, up to `rank`. */
export function withRank(view: View, rank: number): View {
  return view.rank >= rank ? view : withNewAxes(view, range(rank - view.rank));
}

/** @internal */
export function withDepth(view: View): View {
  return view.rank >= 3 ? view : withNewAxes(withRank(view, 2), [2]);
}

function atLeast(name: string, expand: (view: View) => View): AtLeast {
  const body = (...xs: unknown[]): NDArray | NDArray[] => {
    if (xs.length === 0) fail('ERR_ND_ARGUMENT', 'needs an array');
    const results = xs.map((x) => wrap(expand(toView(x))));
    return results.length === 1 ? results[0] : results;
  };
  return op(name, body, Infinity) as AtLeast;
}

/**
 * A view with at least one axis. Several arrays give a list.
 * @example nd.atleast1d(5) // => [5]
 */
export const atleast1d = atLeast('atleast1d', (view) => withRank(view, 1));

/**
 * A view with at least two axes; a vector becomes a row. Several arrays give a list.
 * @example nd.atleast2d([1, 2]) // => [[1, 2]]
 */
export const atleast2d = atLeast('atleast2d', (view) => withRank(view, 2));

/**
 * A view with at least three axes: `[N]` becomes `[1, N, 1]`, and `[M, N]` becomes `[M, N, 1]`.
 * Several arrays give a list.
 * @example nd.atleast3d([1, 2]).shape // => [1, 2, 1]
 */
export const atleast3d = atLeast('atleast3d', withDepth);

/**
 * The array packed in C order, with at least one axis: a view if it is packed already.
 * @defaultOf dtype That of `x`
 * @example nd.ascontiguousarray(nd.zeros([2, 3]).T).strides // => [2, 1]
 */
export const ascontiguousarray = op(
  'ascontiguousarray',
  <X extends ArrayLike, D extends DType = DTypeOf<X>>(
    x: X,
    options?: DTypeOptions<D>,
  ): NDArray<NoInfer<D>> => {
    const dtype = toOptionalDType(readOptions(options, ['dtype']).dtype);
    return wrap(densify(withRank(toView(x, dtype), 1), dtype));
  },
);

/**
 * The array packed in F order, with at least one axis: a view if it is packed so already.
 * @defaultOf dtype That of `x`
 * @example nd.asfortranarray(nd.zeros([2, 3])).strides // => [1, 2]
 */
export const asfortranarray = op(
  'asfortranarray',
  <X extends ArrayLike, D extends DType = DTypeOf<X>>(
    x: X,
    options?: DTypeOptions<D>,
  ): NDArray<NoInfer<D>> => {
    const requested = toOptionalDType(readOptions(options, ['dtype']).dtype);
    const view = withRank(toView(x, requested), 1);
    const dtype = requested ?? view.dtype;
    return wrap(view.dtype === dtype && view.isDense('F') ? view : copyOf(view, dtype, 'F'));
  },
);
