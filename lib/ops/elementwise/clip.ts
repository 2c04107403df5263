import type { DType } from '../../../types/dtype.js';
import type { Common, DTypeOf } from '../../../types/promotion.js';
import { type DTypeInfo, isInteger } from '../../core/dtype.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { fitsInteger, isWeakInteger } from '../../core/scalar.js';
import type { View } from '../../core/view.js';
import { elementwise } from '../../primitives/elementwise/define.js';
import { op } from '../../runtime/op.js';
import { readOptions } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import {
  commonDTypeOfAll,
  type Operand,
  operandView,
  requestedDType,
  toOperand,
} from '../support/operands.js';
import { applyElementwise, applyWhere, UFUNC_OPTIONS, type UfuncOptions } from './apply.js';
import { binaryBody } from './binary.js';
import { unchanged } from './unary.js';

type Bound = ArrayLike | null | undefined;

type WithBound<D extends DType, B> = B extends null | undefined ? D : Common<NDArray<D>, B>;

/** Arrays promote before scalars do, so a scalar bound is taken last. */
type Clipped<X, Min, Max> = Max extends number | bigint
  ? WithBound<WithBound<DTypeOf<X>, Min>, Max>
  : WithBound<WithBound<DTypeOf<X>, Max>, Min>;

const CLIP = elementwise('clip');
const minimum = binaryBody('minimum');
const maximum = binaryBody('maximum');

/** Whether `bound` limits anything. One that lies `outward` of an integer dtype's range does not. */
function binds(bound: Operand | undefined, dtype: DTypeInfo, outward: -1 | 1): bound is Operand {
  if (!isWeakInteger(bound) || !isInteger(dtype)) return bound !== undefined;
  return fitsInteger(bound, dtype) || Math.sign(Number(bound)) !== outward;
}

function clipped(
  x: View,
  low: Operand | undefined,
  high: Operand | undefined,
  dtype: DTypeInfo,
  out: unknown,
): NDArray {
  const hasLow = binds(low, dtype, -1);
  const hasHigh = binds(high, dtype, 1);
  if (hasLow && hasHigh) {
    const inputs = [x, operandView(low, dtype), operandView(high, dtype)];
    return applyElementwise(CLIP, inputs, { dtype }, out);
  }
  if (hasLow) return maximum(x, low, dtype, out);
  return hasHigh ? minimum(x, high, dtype, out) : unchanged(x, dtype, out);
}

/**
 * `x` limited to the range from `min` to `max`; `null` leaves a side open. A NaN in any of the
 * three gives NaN, and `max` wins where it is below `min`.
 * @example nd.clip([1, 5, 9], 2, 6) // => [2, 5, 6]
 */
export const clip = op(
  'clip',
  <
    X extends ArrayLike,
    Min extends Bound = undefined,
    Max extends Bound = undefined,
    T extends DType = Clipped<X, Min, Max>,
    O extends DType = T,
  >(
    x: X,
    min?: Min,
    max?: Max,
    options?: UfuncOptions<O, T>,
  ): NDArray<NoInfer<O>> => {
    const { out, dtype: requested, where } = readOptions(options, UFUNC_OPTIONS);
    const view = toView(x);
    const [low, high] = [min, max].map((bound) =>
      bound === undefined || bound === null ? undefined : toOperand(bound),
    );
    const operands = [view, low, high].filter((operand) => operand !== undefined);
    const dtype =
      requested === undefined ? commonDTypeOfAll(operands) : requestedDType(requested, operands);
    if (where === undefined) return clipped(view, low, high, dtype, out) as NDArray<O>;
    return applyWhere(where, out, () => clipped(view, low, high, dtype, undefined)) as NDArray<O>;
  },
);
