import type { DType } from '../../../types/dtype.js';
import type { DTypeOf } from '../../../types/promotion.js';
import { fail } from '../../core/errors.js';
import type { ArrayLike, Integers, NDArray } from '../../core/ndarray.js';
import type { View } from '../../core/view.js';
import { ROLL, ROLL_FLAT } from '../../primitives/shape/roll.js';
import { op } from '../../runtime/op.js';
import { readOptions, toAxis, toIntegers, toList, toWhole } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { type OutOptions, resultOf, toOut } from '../support/output.js';

export interface RollOptions<O extends DType = DType> extends OutOptions<O> {
  /**
   * The axes to roll, one for each shift. With `null`, the elements roll in C order.
   * @default null
   */
  axis?: Integers | null;
}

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
    if (axis !== undefined && axis !== null) {
      const attributes = { shifts: shiftsByAxis(source, shifts, axis) };
      return resultOf(out, ROLL([source], attributes, toOut(out)));
    }
    let total = 0;
    for (const each of shifts) total = addShift(total, each, source.size);
    return resultOf(out, ROLL_FLAT([source], { shift: total }, toOut(out)));
  },
);
