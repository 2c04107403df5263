import type { DType } from '../../../types/dtype.js';
import type { DTypeOf } from '../../../types/promotion.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { realOf } from '../../core/promotion.js';
import { KernelFamily } from '../../runtime/kernel.js';
import { op } from '../../runtime/op.js';
import { readOptions, toNumber } from '../arguments.js';
import { toView } from '../convert.js';
import { applyKernel } from '../elementwise.js';
import type { OutOptions } from '../output.js';
import { forEachPart, unchanged } from './unary.js';

export interface NanToNumOptions<O extends DType> extends OutOptions<O> {
  /** Replaces NaN; 0 by default. */
  nan?: number;
  /** Replaces `Infinity`; the dtype's largest finite value by default. */
  posinf?: number;
  /** Replaces `-Infinity`; the dtype's lowest finite value by default. */
  neginf?: number;
}

const NAN_TO_NUM = new KernelFamily('nanToNum', 4);

const LARGEST: Partial<Record<DType, number>> = {
  float16: 65504,
  bfloat16: (2 - 2 ** -7) * 2 ** 127,
  float32: (2 - 2 ** -23) * 2 ** 127,
  float64: Number.MAX_VALUE,
};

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
    const largest = LARGEST[realOf(view.dtype).name] ?? 0;
    const {
      nan = 0,
      posinf = largest,
      neginf = -largest,
      out,
    } = readOptions(options, ['nan', 'posinf', 'neginf', 'out']);
    const values = [toNumber(nan, 'nan'), toNumber(posinf, 'posinf'), toNumber(neginf, 'neginf')];
    if (largest === 0) return unchanged(view, view.dtype, out) as NDArray<O>;
    const replacements = values.map((value) => forEachPart(value, view.dtype));
    return applyKernel(NAN_TO_NUM.get(view.dtype), [view, ...replacements], out);
  },
);
