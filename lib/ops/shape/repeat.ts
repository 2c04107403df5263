import type { DType } from '../../../types/dtype.js';
import type { DTypeOf } from '../../../types/promotion.js';
import { dtypes } from '../../core/dtype.js';
import { fail, showShape } from '../../core/errors.js';
import type { ArrayLike, Integers, NDArray } from '../../core/ndarray.js';
import { asPlainInteger, sizeOf, withEntry } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { readingUserValues } from '../../memory/scope.js';
import { BLANK } from '../../primitives/creation/blank.js';
import { takeSlices } from '../../primitives/indexing/gather.js';
import { REPEAT } from '../../primitives/shape/repeat.js';
import { REPEAT_POSITIONS, SUM_REPEATS } from '../../primitives/shape/source-positions.js';
import { densify } from '../../primitives/support/copy.js';
import { broadcasted, reshaped } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { requireEager } from '../../runtime/reading.js';
import { readOptions, toAxis, toCount, unwrapScalar } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { type OutOptions, resultOf, toOut } from '../support/output.js';
import { readAt } from '../support/read.js';

export interface RepeatOptions<O extends DType = DType> extends OutOptions<O> {
  /** The axis to repeat along. `null` flattens the array first. @default null */
  axis?: number | null;
}

/** @internal The array and the axis that an op works along: for `null`, the elements in C order. */
export function alongOrFlat(view: View, axis: unknown): [View, number] {
  if (axis !== null) return [view, toAxis(axis, view.rank)];
  return [view.rank === 1 ? view : reshaped(view, [view.size]), 0];
}

/** The counts in a list are known even while a function is recorded. One count stands for all. */
function sumOfList(list: readonly unknown[], counts: View): number {
  let total = 0;
  for (let index = 0; index < Math.min(list.length, counts.size); index++) {
    const count = Number(unwrapScalar(list[index]));
    if (!Number.isInteger(count) || count < 0) {
      // The kernel refuses this count as it would in an array, unless it is only being recorded.
      SUM_REPEATS([counts], undefined);
      fail('ERR_ND_VALUE', `repeats must be whole and not negative, got ${count}`);
    }
    total += count;
  }
  return list.length === 1 ? total * counts.size : total;
}

function sumOfArray(counts: View): number {
  requireEager("the result's size depends on the repeats", 'pass them as a number or a list');
  return readAt(SUM_REPEATS([counts], undefined), 0) as number;
}

function repeatUnevenly(source: View, axis: number, repeats: unknown, out: unknown): NDArray {
  const given = toView(repeats);
  const size = source.shape[axis];
  if (given.dtype.kind === 'complex') fail('ERR_ND_DTYPE', 'repeats must be integers');
  if (given.rank > 1 || (given.size !== 1 && given.size !== size)) {
    fail('ERR_ND_SHAPE', `repeats of shape ${showShape(given.shape)} do not match size ${size}`);
  }
  // Packed here, so that the two primitives that read the counts share one copy.
  const counts = densify(broadcasted(given, [size]), dtypes.float64);
  const total = Array.isArray(repeats)
    ? readingUserValues((list) => sumOfList(list, counts), repeats)
    : sumOfArray(counts);
  const shape = withEntry(source.shape, axis, asPlainInteger(total));
  if (sizeOf(shape) === 0) {
    return resultOf(out, BLANK([], { shape, dtype: source.dtype }, toOut(out)));
  }
  const positions = REPEAT_POSITIONS([counts], { total });
  return resultOf(out, takeSlices(source, positions, axis, undefined, toOut(out)));
}

/**
 * Repeats each element, or each slice along `axis`: all by one count, or each by its own.
 * @example nd.repeat([1, 2], 2) // => [1, 1, 2, 2]
 * nd.repeat([[1, 2], [3, 4]], [0, 2], { axis: 0 }) // => [[3, 4], [3, 4]]
 */
export const repeat = op(
  'repeat',
  <X extends ArrayLike, O extends DType = DTypeOf<X>>(
    x: X,
    repeats: Integers,
    options?: RepeatOptions<O>,
  ): NDArray<NoInfer<O>> => {
    const { axis: along = null, out } = readOptions(options, ['axis', 'out']);
    const [source, axis] = alongOrFlat(toView(x), along);
    if (typeof repeats === 'object') return repeatUnevenly(source, axis, repeats, out) as never;
    const count = toCount(repeats, 'repeats');
    return resultOf(out, REPEAT([source], { axis, count }, toOut(out)));
  },
);
