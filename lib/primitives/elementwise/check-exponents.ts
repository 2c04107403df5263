import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { primitiveOfSeveral } from '../support/define.js';

const KERNEL = kernel('checkExponents');

/** Throws if any of the input's integers is negative. */
export const CHECK_EXPONENTS = primitiveOfSeveral<undefined>({
  name: 'checkExponents',
  results: () => [],
  lower: (_, inputs) => emit(KERNEL, [], inputs),
});
