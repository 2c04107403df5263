import type { View } from '../../core/view.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { copyInto } from '../support/assign.js';
import { primitive } from '../support/define.js';

type Shifts = { shifts: readonly number[] };

const KERNEL = kernel<Shifts>('roll');

/** `shifts` has one entry for each axis, from 0 to less than the axis's size. */
export const ROLL = primitive<Shifts>({
  name: 'roll',
  result: (inputs) => ({ shape: inputs[0].shape, dtype: inputs[0].dtype }),
  lower: (target, inputs, attributes) => emit(KERNEL, [target], inputs, attributes),
});

/**
 * Rolls the first `rank` axes as if they were one. It is long addition: each axis rolls by its
 * digit of the shift, and the elements that wrap around carry 1 into the axes before.
 */
function rollFlatInPlace(view: View, rank: number, shift: number): void {
  if (rank === 0 || shift === 0) return;
  const axis = rank - 1;
  const digit = shift % view.shape[axis];
  rollFlatInPlace(view, axis, (shift - digit) / view.shape[axis]);
  if (digit === 0) return;
  const shifts = view.shape.map((_, each) => (each === axis ? digit : 0));
  emit(KERNEL, [view], [view], { shifts });
  rollFlatInPlace(view.slice(axis, 0, digit), axis, 1);
}

/** Rolls the elements in C order. `shift` is from 0 to less than their number. */
export const ROLL_FLAT = primitive<{ shift: number }>({
  name: 'rollFlat',
  result: (inputs) => ({ shape: inputs[0].shape, dtype: inputs[0].dtype }),
  lower(target, [source], { shift }) {
    const flatTarget = target.rank === 1 ? target : target.reshape([target.size]);
    const flatSource = source.rank === 1 ? source : source.reshape([source.size]);
    if (flatTarget !== undefined && flatSource !== undefined) {
      emit(KERNEL, [flatTarget], [flatSource], { shifts: [shift] });
    } else {
      copyInto(target, source);
      const written = flatTarget ?? target;
      rollFlatInPlace(written, written.rank, shift);
    }
  },
});
