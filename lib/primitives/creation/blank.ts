import { ANY_OUT, primitive } from '../support/define.js';
import type { ArrayType } from '../support/primitive.js';

/**
 * An array whose elements mean nothing until they are assigned. The memory is stale, so an op must
 * assign every element before it returns the array. An empty array needs no assigning.
 */
export const BLANK = primitive<ArrayType>({
  name: 'blank',
  writesTo: ANY_OUT,
  result: (_, type) => type,
  lower() {},
});
