import { fail } from '../../core/errors.js';
import { promote, widenHalf } from '../../core/promotion.js';
import { broadcastPair } from '../../core/shape.js';
import { allocate, emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { copyInto } from '../support/assign.js';
import { castTo } from '../support/copy.js';
import { NO_OUT, primitive } from '../support/define.js';

const KERNEL = kernel('cross');

/**
 * The cross products of the 3-vectors along the inputs' last axes, broadcast over the others. In
 * the result, the vectors lie along `axis`.
 */
export const CROSS = primitive<{ axis: number }>({
  name: 'cross',
  writesTo: NO_OUT,
  result([a, b], { axis }) {
    const batch = broadcastPair(a.shape.slice(0, -1), b.shape.slice(0, -1));
    const dtype = promote(a.dtype, b.dtype);
    if (dtype.kind === 'bool') fail('ERR_ND_DTYPE', 'not defined for bool');
    return { shape: batch.toSpliced(axis, 0, 3), dtype };
  },
  lower(target, [a, b], { axis }) {
    const working = widenHalf(target.dtype);
    const written = working === target.dtype ? target : allocate(target.shape, working);
    emit(KERNEL, [written.withAxesLast([axis])], [castTo(a, working), castTo(b, working)]);
    if (written !== target) copyInto(target, written);
  },
});
