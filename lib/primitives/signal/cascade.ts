import { promote } from '../../core/promotion.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { densify } from '../support/copy.js';
import { primitiveOfSeveral } from '../support/define.js';
import { toRows, writeRows } from '../support/rows.js';
import { forEachPart, toChannels, writeChannels } from './channels.js';

const KERNEL = kernel('filterCascade');
const CHECK_KERNEL = kernel<{ areSums: boolean }>('checkDenominators');

/**
 * Recursive filters in series, along an axis of the first input. The second has their coefficients,
 * of shape `[stages, 2, order + 1]`: each stage's numerator, and its denominator, which starts with 1.
 * They are real, and have the result's precision.
 *
 * A third input is the state to start from, and a second result is then the final state. Both have
 * the first result's dtype, and the shape of one signal of `order` samples for each stage.
 */
export const FILTER_CASCADE = primitiveOfSeveral<{ axis: number }>({
  name: 'filterCascade',
  results([x, coefficients, ...states]) {
    const dtype = promote(x.dtype, coefficients.dtype);
    return [x, ...states].map(({ shape }) => ({ shape, dtype }));
  },
  lower([target, after], [x, coefficients, before], { axis }) {
    const packed = densify(coefficients);
    const stateAxes = [0, axis + 1];
    forEachPart(target, (partOf) => {
      const inputs = [toChannels(partOf(x), axis), packed];
      writeChannels(partOf(target), axis, (channels) => {
        if (before === undefined) return emit(KERNEL, [channels], inputs);
        const delays = toRows(partOf(before), stateAxes);
        writeRows(partOf(after), stateAxes, (rows) =>
          emit(KERNEL, [channels, rows], [...inputs, delays]),
        );
      });
    });
  },
});

/**
 * Throws if the input has a 0. Along its last axis it has a number for each stage of a filter: the
 * first coefficient of the denominator, or the sum of them all.
 */
export const CHECK_DENOMINATORS = primitiveOfSeveral<{ areSums: boolean }>({
  name: 'checkDenominators',
  results: () => [],
  lower: (_, [x], attributes) => emit(CHECK_KERNEL, [], [toRows(x, [x.rank - 1])], attributes),
});
