// How two operands lie in memory. Different slots count as different memory.

import { extentOf } from '../../core/extent.js';
import { sameShape } from '../../core/shape.js';
import type { Operand } from './graph.js';

/** Whether they are the same elements, in the same order. */
export function coincide({ slot, view: a }: Operand, { slot: other, view: b }: Operand): boolean {
  if (slot !== other || a.dtype !== b.dtype || a.offset !== b.offset) return false;
  if (!sameShape(a.shape, b.shape)) return false;
  return a.strides.every((stride, axis) => a.shape[axis] === 1 || stride === b.strides[axis]);
}

/** False only if they share no byte. Gaps count, so two columns of one matrix meet. */
export function meet(a: Operand, b: Operand): boolean {
  if (a.slot !== b.slot) return false;
  const [[aBegin, aEnd], [bBegin, bEnd]] = [extentOf(a.view), extentOf(b.view)];
  return aBegin < bEnd && bBegin < aEnd;
}
