import { dtypes } from '../../core/dtype.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { densify } from '../support/copy.js';
import { primitiveOfSeveral } from '../support/define.js';

const KERNEL = kernel('checkGeometricEnd');

/** Throws if any of the input's elements is 0. */
export const CHECK_GEOMETRIC_END = primitiveOfSeveral<undefined>({
  name: 'checkGeometricEnd',
  results: () => [],
  lower: (_, [end]) => emit(KERNEL, [], [densify(end, dtypes.bool)]),
});
