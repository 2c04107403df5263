import { workingFloat } from '../../core/promotion.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { copyInto } from '../support/assign.js';
import { scalarView } from '../support/constants.js';
import { primitiveOfSeveral } from '../support/define.js';
import { type Attention, leadingOf } from './attention.js';

const KERNEL = kernel<{ scale: number; isCausal: boolean }>('attentionGradient');

export interface AttentionGradient extends Attention {
  readonly pullsMask: boolean;
}

/**
 * The inputs are those of `ATTENTION`, with the cotangent of its result before the mask. The results
 * are the cotangents of the queries, keys and values, and with `pullsMask` of the mask. They are float32
 * or float64, and not yet summed over the leading axes that were broadcast.
 */
export const ATTENTION_GRADIENT = primitiveOfSeveral<AttentionGradient>({
  name: 'attentionGradient',
  results(inputs, { dtype, pullsMask }) {
    const leading = leadingOf(inputs);
    return inputs.toSpliced(3, pullsMask ? 1 : 2).map(({ shape }) => ({
      shape: [...leading, ...shape.slice(-2)],
      dtype: workingFloat(dtype),
    }));
  },
  lower(targets, inputs, { scale, isCausal }) {
    if (inputs[3].size === 0 || inputs[2].size === 0) {
      for (const target of targets) copyInto(target, scalarView(0, target.dtype));
      return;
    }
    const leading = leadingOf(inputs);
    const heads = inputs.map((input) => input.broadcastTo([...leading, ...input.shape.slice(-2)]));
    emit(KERNEL, targets, heads, { scale, isCausal });
  },
});
