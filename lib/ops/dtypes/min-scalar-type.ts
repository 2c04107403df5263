import type { DType, Scalar } from '../../../types/dtype.js';
import { type DTypeInfo, dtypes, isInteger } from '../../core/dtype.js';
import { fail } from '../../core/errors.js';
import type { ArrayLike } from '../../core/ndarray.js';
import { dtypeOfScalar, fitsInteger, isScalar, isWeakInteger } from '../../core/scalar.js';
import { op } from '../../runtime/op.js';
import { toView } from '../support/convert.js';
import { readValues } from '../support/read.js';

// NumPy's limits, which are a little below the largest floats.
const FLOAT16_LIMIT = 65000;
const FLOAT32_LIMIT = 3.4e38;

function smallestInteger(value: number | bigint): DTypeInfo {
  const kind = value < 0 ? 'signed' : 'unsigned';
  const found = Object.values(dtypes).find(
    (each) => each.kind === kind && fitsInteger(value, each),
  );
  return found ?? fail('ERR_ND_VALUE', `no dtype holds ${value}`);
}

/** The smallest dtype of the kind of `own` whose range has the value. */
function smallestInexact(value: Scalar, own: DTypeInfo): DTypeInfo {
  if (typeof value === 'object') {
    return Math.max(Math.abs(value.re), Math.abs(value.im)) < FLOAT32_LIMIT
      ? dtypes.complex64
      : own;
  }
  // Bools and the half types have nothing smaller.
  if (own.itemSize <= 2) return own;
  const size = Math.abs(Number(value));
  if (size < FLOAT16_LIMIT || !Number.isFinite(size)) return dtypes.float16;
  return size < FLOAT32_LIMIT ? dtypes.float32 : own;
}

/**
 * The smallest dtype whose range holds a scalar or a rank-0 array, perhaps with fewer digits. A whole
 * number counts as an integer. Any other array gives its own dtype.
 * @example nd.minScalarType(-260) // => 'int16'
 * nd.minScalarType(3.1) // => 'float16'
 */
export const minScalarType = op('minScalarType', (x: ArrayLike): DType => {
  if (isWeakInteger(x)) return smallestInteger(x).name;
  if (isScalar(x)) return smallestInexact(x, dtypeOfScalar(x)).name;
  const view = toView(x);
  if (view.rank > 0) return view.dtype.name;
  const [value] = readValues(view);
  if (isInteger(view.dtype)) return smallestInteger(value as number | bigint).name;
  return smallestInexact(value, view.dtype).name;
});
