import type { DType } from '../../../types/dtype.js';
import type { DTypeOf } from '../../../types/promotion.js';
import { dtypes } from '../../core/dtype.js';
import { fail, showShape } from '../../core/errors.js';
import type { ArrayLike, Integers, NDArray } from '../../core/ndarray.js';
import { asPlainInteger, sizeOf, withEntry } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { copyInto } from '../../primitives/support/assign.js';
import { densify } from '../../primitives/support/copy.js';
import { reshaped } from '../../primitives/support/views.js';
import { allocate, emit, seam } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { op } from '../../runtime/op.js';
import { requireEager } from '../../runtime/reading.js';
import { gatherResult, selectSlices } from '../indexing/selection.js';
import { readOptions, toAxis, toCount, toList, unwrapScalar } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { type OutOptions, resultOf, targetFor } from '../support/output.js';
import { readAt } from '../support/read.js';

export interface RepeatOptions<O extends DType = DType> extends OutOptions<O> {
  /** The axis to repeat along. `null` flattens the array first. @default null */
  axis?: number | null;
}

const SUM_REPEATS = kernel('sumRepeats');
const REPEAT_POSITIONS = kernel('repeatPositions');

/** @internal The array and the axis that an op works along: for `null`, the elements in C order. */
export function alongOrFlat(view: View, axis: unknown): [View, number] {
  if (axis !== null) return [view, toAxis(axis, view.rank)];
  return [view.rank === 1 ? view : reshaped(view, [view.size]), 0];
}

/** The axis of the target is split in two, and the source is broadcast along the inner half. */
function repeatEvenly(source: View, axis: number, count: number, out: unknown): NDArray {
  const shape = withEntry(source.shape, axis, source.shape[axis] * count);
  const target = targetFor(out, shape, source.dtype);
  if (target.size > 0) {
    const spread = source.withNewAxes([axis + 1]);
    copyInto(target.reshape(withEntry(spread.shape, axis + 1, count)) as View, spread);
  }
  return resultOf(out, target);
}

/** Accepts and refuses what SUM_REPEATS does. */
function toRepeat(value: unknown): number {
  const count = Number(unwrapScalar(value));
  if (Number.isInteger(count) && count >= 0) return count;
  return fail('ERR_ND_VALUE', `repeats must be whole and not negative, got ${count}`);
}

function totalOf(counts: View, given: unknown): number {
  if (seam.recorder !== undefined && Array.isArray(given)) {
    const list = toList(given, 'repeats', toRepeat);
    return list.length === 1 ? list[0] * counts.size : list.reduce((sum, count) => sum + count, 0);
  }
  requireEager("the result's size depends on the repeats", 'pass them as a number or a list');
  const total = allocate([], dtypes.float64);
  emit(SUM_REPEATS, [total], [counts]);
  return readAt(total, 0) as number;
}

function repeatUnevenly(source: View, axis: number, repeats: unknown, out: unknown): NDArray {
  const given = toView(repeats);
  const size = source.shape[axis];
  if (given.dtype.kind === 'complex') fail('ERR_ND_DTYPE', 'repeats must be integers');
  if (given.rank > 1 || (given.size !== 1 && given.size !== size)) {
    fail('ERR_ND_SHAPE', `repeats of shape ${showShape(given.shape)} do not match size ${size}`);
  }
  const counts = densify(given.broadcastTo([size]), dtypes.float64);
  const total = totalOf(counts, repeats);
  const shape = withEntry(source.shape, axis, asPlainInteger(total));
  if (sizeOf(shape) === 0) return resultOf(out, targetFor(out, shape, source.dtype));
  const positions = allocate([total], dtypes.int64);
  emit(REPEAT_POSITIONS, [positions], [counts]);
  return gatherResult(selectSlices(source, positions, axis), out);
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
    return repeatEvenly(source, axis, toCount(repeats, 'repeats'), out) as never;
  },
);
