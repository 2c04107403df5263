import { quotientOf, workingFloat } from '../../core/promotion.js';
import type { View } from '../../core/view.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { primitive } from '../support/define.js';
import { mapRows } from '../support/panels.js';

const KERNEL = kernel<{ ddof: number; epsilon: number }>('standardize');

/**
 * `(x - mean) / sqrt(variance + epsilon)` in each lane, where the variance divides by the lane's
 * length less `ddof`. `axes` are in ascending order.
 */
export const STANDARDIZE = primitive<{ axes: readonly number[]; ddof: number; epsilon: number }>({
  name: 'standardize',
  result: (inputs) => ({ shape: inputs[0].shape, dtype: quotientOf(inputs[0].dtype) }),
  lower(target, inputs, attributes) {
    const write = (rows: View, input: View): void => emit(KERNEL, [rows], [input], attributes);
    mapRows(target, inputs[0], attributes.axes, write, workingFloat(inputs[0].dtype));
  },
});
