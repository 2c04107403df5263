import { type DTypeInfo, dtypes, isInteger } from '../../core/dtype.js';
import { realOf } from '../../core/promotion.js';
import { asPlainInteger } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { scalarView } from '../support/constants.js';
import { PACKED_OUT, primitive } from '../support/define.js';

export type Real = number | bigint;

interface Ramp {
  readonly count: number;
  readonly first: Real;
  readonly step: Real;
  /** The dtype to compute in: uint32, uint64, float32 or float64. */
  readonly working: DTypeInfo;
  readonly dtype: DTypeInfo;
}

const KERNEL = kernel('ramp');

/** `first + i * step` for each i below `count`. It has no inputs. */
export const RAMP = primitive<Ramp>({
  name: 'ramp',
  writesTo: PACKED_OUT,
  result: (_, { count, dtype }) => ({ shape: [asPlainInteger(count)], dtype }),
  lower(target, _, { first, step, working }) {
    emit(KERNEL, [target], [scalarView(first, working), scalarView(step, working)]);
  },
});

/** A ramp computed in the precision of `dtype`. Integer dtypes take whole values, and wrap. */
export function rampView(count: number, first: Real, step: Real, dtype: DTypeInfo): View {
  const isSingle = realOf(dtype).itemSize <= 4;
  if (!isInteger(dtype)) {
    const working = isSingle ? dtypes.float32 : dtypes.float64;
    return RAMP([], { count, first, step, working, dtype });
  }
  const working = isSingle ? dtypes.uint32 : dtypes.uint64;
  const wrapped = (term: Real): bigint => BigInt.asUintN(8 * working.itemSize, BigInt(term));
  return RAMP([], { count, first: wrapped(first), step: wrapped(step), working, dtype });
}
