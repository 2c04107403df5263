import type { DType } from '../../../types/dtype.js';
import type { DTypeOf } from '../../../types/promotion.js';
import { type DTypeInfo, dtypes, isInteger } from '../../core/dtype.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { floatOf, promote } from '../../core/promotion.js';
import type { View } from '../../core/view.js';
import { elementwise } from '../../primitives/elementwise/define.js';
import { scalarView } from '../../primitives/support/constants.js';
import { op } from '../../runtime/op.js';
import { readOptions, splitOptions, toInteger } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import type { OutOptions } from '../support/output.js';
import { applyElementwise } from './apply.js';
import { forEachPart, unaryBody, unchanged } from './unary.js';

type Rounded<D extends DType> = D extends 'bool' ? 'float16' : D;

const TO_FRACTION = elementwise('roundToFraction');
const TO_MULTIPLE = elementwise('roundToMultiple');
const rint = unaryBody('rint');

/** The largest powers of ten that uint64 and float32 hold. */
const UINT64_DIGITS = 19;
const FLOAT32_DIGITS = 38;

function roundIntegers(x: View, decimals: number, out: unknown): NDArray {
  if (decimals >= 0) return unchanged(x, x.dtype, out);
  const step = -decimals > UINT64_DIGITS ? 0n : 10n ** BigInt(-decimals);
  const dtype = dtypes.uint64;
  return applyElementwise(
    TO_MULTIPLE,
    [x, scalarView(step, dtype)],
    { dtype, first: x.dtype },
    out,
  );
}

function roundFloats(x: View, dtype: DTypeInfo, decimals: number, out: unknown): NDArray {
  if (decimals === 0) return rint(x, dtype, out);
  const digits = Math.min(Math.abs(decimals), 400);
  const working = promote(dtype, digits > FLOAT32_DIGITS ? dtypes.float64 : dtypes.float32);
  // Parsing is exact where `10 ** digits` need not be.
  const scale = forEachPart(Number(`1e${digits}`), working);
  const primitive = decimals > 0 ? TO_FRACTION : TO_MULTIPLE;
  return applyElementwise(primitive, [x, scale], { dtype: working, as: dtype }, out);
}

/**
 * Rounds to `decimals` places, 0 by default, and a tie to the even digit. Negative `decimals` round
 * to tens, hundreds and so on. Integers keep their dtype.
 * @example nd.round([0.5, 1.5, 2.6]) // => [0, 2, 3]
 * @example nd.round([3.14159, 1234], 2) // => [3.14, 1234]
 */
export const round = op(
  'round',
  <X extends ArrayLike, O extends DType = Rounded<DTypeOf<X>>>(
    x: X,
    ...rest: [decimals?: number, options?: OutOptions<O>] | [options: OutOptions<O>]
  ): NDArray<NoInfer<O>> => {
    const [[given = 0], options] = splitOptions<OutOptions<O>>(rest, 1);
    const { out } = readOptions(options, ['out']);
    const decimals = toInteger(given, 'decimals');
    const view = toView(x);
    const result = isInteger(view.dtype)
      ? roundIntegers(view, decimals, out)
      : roundFloats(view, floatOf(view.dtype), decimals, out);
    return result as NDArray<O>;
  },
  3,
);

/**
 * NumPy's other name for `round`.
 * @example nd.around([3.14159, 1234], 2) // => [3.14, 1234]
 */
export const around = round;
