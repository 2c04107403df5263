import { type DTypeInfo, dtypes } from '../../core/dtype.js';
import { workingFloat } from '../../core/promotion.js';
import { broadcastPair, type Shape } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { primitive } from '../support/define.js';

const KERNEL = kernel<{ isDouble: boolean; scale: number; isCausal: boolean }>('attention');

export interface Attention {
  readonly scale: number;
  readonly isCausal: boolean;
  readonly dtype: DTypeInfo;
}

/** The axes before those of the matrices, broadcast together. */
export const leadingOf = (inputs: readonly View[]): Shape =>
  inputs.map(({ shape }): Shape => shape.slice(0, -2)).reduce((a, b) => broadcastPair(a, b));

/**
 * `softmax(scale * q @ k.mT + mask) @ v`, for `[..., L, D]`, `[..., S, D]` and `[..., S, E]`, whose
 * leading axes broadcast. A fourth input is the mask, of `[..., L, S]`: floats, or bools that are true
 * for the keys that count. A query that is left with no key gives zeros.
 */
export const ATTENTION = primitive<Attention>({
  name: 'attention',
  result(inputs, { dtype }) {
    const [queries, , values] = inputs;
    return {
      shape: [...leadingOf(inputs), queries.shape[queries.rank - 2], values.shape[values.rank - 1]],
      dtype,
    };
  },
  lower(target, inputs, { scale, isCausal }) {
    const isDouble = workingFloat(target.dtype) === dtypes.float64;
    emit(KERNEL, [target], inputs, { isDouble, scale, isCausal });
  },
});
