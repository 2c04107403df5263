import type { DType } from '../../../types/dtype.js';
import type { DTypeOf } from '../../../types/promotion.js';
import { type DTypeInfo, isInteger } from '../../core/dtype.js';
import { fail } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { canCastSafely, canCastSameKind, promoteWeakly, widenHalf } from '../../core/promotion.js';
import { isScalar } from '../../core/scalar.js';
import type { View } from '../../core/view.js';
import { readingUserValues } from '../../memory/scope.js';
import type { OnAxes } from '../../primitives/indexing/picks.js';
import { SCATTER } from '../../primitives/indexing/scatter.js';
import { CAST, copyOf } from '../../primitives/support/copy.js';
import { op } from '../../runtime/op.js';
import { readOptions, toChoice } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { type OutOptions, resultOf, toOut } from '../support/output.js';
import { onAxisOrFlat, toIndexArray } from './positions.js';

const SCATTER_OPS = ['update', 'add', 'multiply', 'min', 'max'] as const;
type ScatterOp = (typeof SCATTER_OPS)[number];

export interface ScatterOptions<O extends DType = DType> extends OutOptions<O> {
  /** How an update meets the element that is there. `'update'` replaces it. @default 'update' */
  op?: ScatterOp;
  /** The axis that the indices select along, or `null` for the flat array. @default 0 */
  axis?: number | null;
}

/** Casting comes before combining, so a cast that would change the answer is refused. */
function checkCombinable(updates: unknown, dtype: DTypeInfo, how: ScatterOp): void {
  if (Array.isArray(updates)) {
    for (const each of updates) checkCombinable(each, dtype, how);
    return;
  }
  const own = isScalar(updates) ? promoteWeakly(dtype, updates) : toView(updates).dtype;
  const compares = isInteger(dtype) && (how === 'min' || how === 'max');
  if (compares ? canCastSafely(own, dtype) : canCastSameKind(own, dtype)) return;
  fail('ERR_ND_DTYPE', `cannot ${how} ${own.name} updates into ${dtype.name}; use astype()`);
}

const workingDType = (dtype: DTypeInfo, how: ScatterOp): DTypeInfo =>
  how === 'update' ? dtype : widenHalf(dtype);

export function toUpdates(updates: unknown, dtype: DTypeInfo, how: ScatterOp): View {
  const values = toView(updates, workingDType(dtype, how));
  if (how !== 'update') readingUserValues((given) => checkCombinable(given, dtype, how), updates);
  return values;
}

/** `SCATTER`, for the half types too. They are combined in float32, and rounded once. */
export function scatterInto(
  inputs: readonly View[],
  attributes: { picks: OnAxes; combine: ScatterOp },
  out: View | undefined,
): View {
  const { dtype } = inputs[0];
  const working = workingDType(dtype, attributes.combine);
  if (working === dtype) return SCATTER(inputs, attributes, out);
  const wide = copyOf(inputs[0], working);
  SCATTER(inputs.with(0, wide), attributes, wide);
  return CAST([wide], { dtype }, out);
}

/**
 * A copy of `x` with `updates` applied to the slices that `take` would read; `out: x` works in
 * place. Repeated indices apply in C order, so with `op: 'add'` this is NumPy's `add.at`.
 * @example nd.scatter([1, 1, 1], [2, 0, 2], [10, 20, 30], { op: 'add' }) // => [21, 1, 41]
 */
export const scatter = op(
  'scatter',
  <X extends ArrayLike, O extends DType = DTypeOf<X>>(
    x: X,
    indices: ArrayLike,
    updates: ArrayLike,
    options?: ScatterOptions<O>,
  ): NDArray<NoInfer<O>> => {
    const { op: name, axis = 0, out } = readOptions(options, ['op', 'axis', 'out']);
    const how = toChoice(name, 'op', SCATTER_OPS, 'update');
    const source = toView(x);
    const picks = onAxisOrFlat(source, axis);
    const places = toIndexArray(indices, 'indices');
    const inputs = [source, places, toUpdates(updates, source.dtype, how)];
    return resultOf(out, scatterInto(inputs, { picks, combine: how }, toOut(out)));
  },
);
