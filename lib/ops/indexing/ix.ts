import type { DType } from '../../../types/dtype.js';
import type { DTypeOf } from '../../../types/promotion.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { checkRank } from '../../core/shape.js';
import { wrap } from '../../memory/scope.js';
import { maskPositions } from '../../primitives/indexing/mask.js';
import { op } from '../../runtime/op.js';
import { toView } from '../support/convert.js';
import { requireList } from '../support/lists.js';
import { onOwnAxes } from '../support/open-grid.js';

type IndexDType<D extends DType> = D extends 'bool' ? 'int64' : D;

export type Ix = <Xs extends ArrayLike[]>(
  ...xs: Xs
) => { [K in keyof Xs]: NDArray<IndexDType<DTypeOf<Xs[K]>>> };

/**
 * Puts each vector along an axis of its own, so that together they index every combination of their
 * entries. A vector of bools stands for the places where it is true.
 * @example nd.arange(9).reshape([3, 3]).get(...nd.ix([0, 2], [1, 2])) // => [[1, 2], [7, 8]]
 */
export const ix = op(
  'ix',
  (...xs: unknown[]): NDArray[] => {
    checkRank(xs.length);
    const vectors = xs.map((x, at) => requireList(toView(x), `argument ${at}`));
    const picks = vectors.map((x) => (x.dtype.kind === 'bool' ? maskPositions(x) : x));
    return onOwnAxes(picks).map((grid) => wrap(grid));
  },
  Infinity,
) as Ix;
