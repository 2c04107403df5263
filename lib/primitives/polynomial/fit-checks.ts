import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { densify } from '../support/copy.js';
import { primitiveOfSeveral } from '../support/define.js';

const POINTS_KERNEL = kernel('checkFitPoints');
const RANK_KERNEL = kernel<{ degree: number }>('checkFitRank');

/**
 * Throws at the first point that is not finite. The inputs are in double precision: `x`, `y` with a
 * row for each point, and any weights.
 */
export const CHECK_FIT_POINTS = primitiveOfSeveral<undefined>({
  name: 'checkFitPoints',
  results: () => [],
  lower(_, inputs) {
    const packed = inputs.map((input) => densify(input));
    emit(POINTS_KERNEL, [], packed);
  },
});

/** Throws if any of the ranks is too low to determine a polynomial of that degree. */
export const CHECK_FIT_RANK = primitiveOfSeveral<{ degree: number }>({
  name: 'checkFitRank',
  results: () => [],
  lower: (_, [ranks], attributes) => emit(RANK_KERNEL, [], [densify(ranks)], attributes),
});
