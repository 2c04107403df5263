import { dtypes } from '../../core/dtype.js';
import type { View } from '../../core/view.js';
import { allocate, emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { primitive } from '../support/define.js';
import { toRows, writeRows } from '../support/rows.js';

const WORDS_KERNEL = kernel('keyWords');
const KERNEL = kernel('lexsort');

/** How many int64 words it takes to stand for an element of each key in a stack. */
const wordsFor = ({ shape, dtype }: View): number => shape[0] * (dtype.kind === 'complex' ? 3 : 1);

/**
 * The indices that sort each lane by the last key, then by the one before it, and so on. Each input
 * is a stack of keys along its first axis. `axis` is one of a key's.
 */
export const LEXSORT = primitive<{ axis: number }>({
  name: 'lexsort',
  result: ([{ shape }]) => ({ shape: shape.slice(1), dtype: dtypes.int64 }),
  lower(target, stacks, { axis }) {
    const count = stacks.reduce((sum, stack) => sum + wordsFor(stack), 0);
    const words = allocate([count, target.size], dtypes.int64);
    let start = 0;
    for (const stack of stacks) {
      const keys = toRows(stack, [...stack.otherAxes([0, axis + 1]), axis + 1]);
      emit(WORDS_KERNEL, [words.slice(0, start, wordsFor(stack))], [keys]);
      start += wordsFor(stack);
    }
    writeRows(target, [axis], (rows) => emit(KERNEL, [rows], [words]));
  },
});
