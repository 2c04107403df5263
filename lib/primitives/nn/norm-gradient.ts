import { workingFloat } from '../../core/promotion.js';
import type { View } from '../../core/view.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { primitiveOfSeveral } from '../support/define.js';
import { toRows, writeRows } from '../support/rows.js';

const KERNEL = kernel<{ epsilon: number; centres: boolean }>('normGradient');

export interface Normalizing {
  /** Of a lane, in ascending order. */
  readonly axes: readonly number[];
  readonly epsilon: number;
  /** Whether the mean is taken off. */
  readonly centres: boolean;
}

/**
 * For `x` and the cotangent of its normalized lanes: the cotangent of `x`, and those lanes, which that
 * of a weight needs. Both are float32 or float64.
 */
export const NORM_GRADIENT = primitiveOfSeveral<Normalizing>({
  name: 'normGradient',
  results([{ shape, dtype }]) {
    const type = { shape, dtype: workingFloat(dtype) };
    return [type, type];
  },
  lower([target, normalized], inputs, { axes, epsilon, centres }) {
    const rows = inputs.map((input) => toRows(input, axes, target.dtype));
    const write = (first: View): void =>
      writeRows(normalized, axes, (second) =>
        emit(KERNEL, [first, second], rows, { epsilon, centres }),
      );
    writeRows(target, axes, write);
  },
});
