// How two operands lie in memory. Different slots count as different memory.

import { extentOf, isSameView } from '../../core/extent.js';
import type { Operand } from './graph.js';

/** Whether they are the same elements, in the same order. */
export function coincide(a: Operand, b: Operand): boolean {
  return a.slot === b.slot && isSameView(a.view, b.view);
}

/** False only if they share no byte. Gaps count, so two columns of one matrix meet. */
export function meet(a: Operand, b: Operand): boolean {
  if (a.slot !== b.slot) return false;
  const [[aBegin, aEnd], [bBegin, bEnd]] = [extentOf(a.view), extentOf(b.view)];
  return aBegin < bEnd && bBegin < aEnd;
}
