import type { DType } from '../../../types/dtype.js';
import type { DTypeOf } from '../../../types/promotion.js';
import { fail } from '../../core/errors.js';
import type { ArrayLike, Integers, NDArray } from '../../core/ndarray.js';
import type { View } from '../../core/view.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { op } from '../../runtime/op.js';
import { readOptions, toAxis, toIntegers, toList, toWhole } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { copyInto } from '../support/copy.js';
import { type OutOptions, produce } from '../support/output.js';

export interface RollOptions<O extends DType = DType> extends OutOptions<O> {
  /**
   * The axes to roll, one for each shift. With `null`, the elements roll in C order.
   * @default null
   */
  axis?: Integers | null;
}

const ROLL = kernel('roll');
const OPTIONS = ['axis', 'out'] as const;

/** `total + shift` modulo `size`, exact for a shift of any magnitude. */
function addShift(total: number, shift: number | bigint, size: number): number {
  if (size === 0) return 0;
  const rest = typeof shift === 'bigint' ? Number(shift % BigInt(size)) : shift % size;
  return (total + rest + size) % size;
}

function shiftsByAxis(view: View, shifts: readonly (number | bigint)[], axis: unknown): number[] {
  const axes = toIntegers(axis, 'axis');
  if (shifts.length !== axes.length && shifts.length !== 1 && axes.length !== 1) {
    fail('ERR_ND_SHAPE', `${shifts.length} shifts do not match ${axes.length} axes`);
  }
  const totals = view.shape.map(() => 0);
  const count = shifts.length === 1 ? axes.length : shifts.length;
  for (let index = 0; index < count; index++) {
    const rolled = toAxis(axes[index % axes.length], view.rank);
    totals[rolled] = addShift(totals[rolled], shifts[index % shifts.length], view.shape[rolled]);
  }
  return totals;
}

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
  emit(
    ROLL,
    [view],
    [view],
    view.shape.map((_, each) => (each === axis ? digit : 0)),
  );
  rollFlatInPlace(view.slice(axis, 0, digit), axis, 1);
}

function rollFlat(target: View, source: View, shift: number): void {
  const flatTarget = target.rank === 1 ? target : target.reshape([target.size]);
  const flatSource = source.rank === 1 ? source : source.reshape([source.size]);
  if (flatTarget !== undefined && flatSource !== undefined) {
    emit(ROLL, [flatTarget], [flatSource], [shift]);
  } else {
    copyInto(target, source);
    const written = flatTarget ?? target;
    rollFlatInPlace(written, written.rank, shift);
  }
}

/**
 * Shifts the elements cyclically. With `out: x` it rolls in place, without a second copy of `x`.
 * @example nd.roll([1, 2, 3, 4], 1) // => [4, 1, 2, 3]
 * nd.roll([[1, 2, 3], [4, 5, 6]], -1, { axis: 1 }) // => [[2, 3, 1], [5, 6, 4]]
 */
export const roll = op(
  'roll',
  <X extends ArrayLike, O extends DType = DTypeOf<X>>(
    x: X,
    shift: Integers,
    options?: RollOptions<O>,
  ): NDArray<NoInfer<O>> => {
    const { axis, out } = readOptions(options, OPTIONS);
    const source = toView(x);
    const shifts = toList(shift, 'shift', toWhole);
    const byAxis =
      axis === undefined || axis === null ? undefined : shiftsByAxis(source, shifts, axis);
    return produce(out, source.shape, source.dtype, 'strided', (target) => {
      if (byAxis !== undefined) return emit(ROLL, [target], [source], byAxis);
      let total = 0;
      for (const each of shifts) total = addShift(total, each, source.size);
      rollFlat(target, source, total);
    });
  },
);
