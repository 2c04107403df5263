import type { DType } from '../../../types/dtype.js';
import type { DTypeOf } from '../../../types/promotion.js';
import { isInexact } from '../../core/dtype.js';
import { floatLimitsOf } from '../../core/floats.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { elementwise } from '../../primitives/elementwise/define.js';
import { op } from '../../runtime/op.js';
import { readOptions, toNumber } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import type { OutOptions } from '../support/output.js';
import { applyElementwise } from './apply.js';
import { forEachPart, unchanged } from './unary.js';

export interface NanToNumOptions<O extends DType> extends OutOptions<O> {
  /** What replaces NaN. @default 0 */
  nan?: number;
  /** What replaces `Infinity`. @default The dtype's largest finite value */
  posinf?: number;
  /** What replaces `-Infinity`. @default The dtype's lowest finite value */
  neginf?: number;
}

const NAN_TO_NUM = elementwise('nanToNum');

/**
 * `x` with finite numbers in place of NaN and the infinities, in each part of a complex number.
 * @example nd.nanToNum([NaN, Infinity, 2], { posinf: 9 }) // => [0, 9, 2]
 */
export const nanToNum = op(
  'nanToNum',
  <X extends ArrayLike, O extends DType = DTypeOf<X>>(
    x: X,
    options?: NanToNumOptions<O>,
  ): NDArray<NoInfer<O>> => {
    const view = toView(x);
    const largest = isInexact(view.dtype) ? floatLimitsOf(view.dtype).max : 0;
    const {
      nan = 0,
      posinf = largest,
      neginf = -largest,
      out,
    } = readOptions(options, ['nan', 'posinf', 'neginf', 'out']);
    const values = [toNumber(nan, 'nan'), toNumber(posinf, 'posinf'), toNumber(neginf, 'neginf')];
    if (largest === 0) return unchanged(view, view.dtype, out) as NDArray<O>;
    const replacements = values.map((value) => forEachPart(value, view.dtype));
    return applyElementwise(NAN_TO_NUM, [view, ...replacements], { dtype: view.dtype }, out);
  },
);
