import type { DType } from '../../../types/dtype.js';
import { type DTypeInfo, dtypes, isInteger } from '../../core/dtype.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { promote, quotientOf, realOf } from '../../core/promotion.js';
import { fitsInteger, isWeakInteger } from '../../core/scalar.js';
import { View } from '../../core/view.js';
import { elementwise } from '../../primitives/elementwise/define.js';
import { op } from '../../runtime/op.js';
import { readOptions, toBoolean } from '../support/arguments.js';
import { commonDType, type Operand, operandView, toOperand } from '../support/operands.js';
import type { OutOptions } from '../support/output.js';
import { applyElementwise } from './apply.js';
import { alias, type BinaryBody, binary, swapped } from './binary.js';

function overflows(operand: Operand, dtype: DTypeInfo): operand is number | bigint {
  return isWeakInteger(operand) && isInteger(dtype) && !fitsInteger(operand, dtype);
}

function widestOfKind(dtype: DTypeInfo): DTypeInfo {
  return dtype.kind === 'signed' ? dtypes.int64 : dtypes.uint64;
}

/** Integers compare exactly, even where their common dtype could not hold both. */
function compare(name: string): BinaryBody {
  const primitive = elementwise(name);
  const body: BinaryBody = (a, b, dtype, out) => {
    if (a instanceof View && b instanceof View) {
      const isMixed = dtype.kind === 'float' && isInteger(a.dtype) && isInteger(b.dtype);
      const attributes = isMixed
        ? { dtype: widestOfKind(b.dtype), first: widestOfKind(a.dtype) }
        : { dtype };
      return applyElementwise(primitive, [a, b], attributes, out);
    }
    // Beside an array, an integer outside its range compares as an infinity does.
    if (b instanceof View && overflows(a, dtype)) {
      return body(Number(a) * Infinity, b, dtypes.float32, out);
    }
    if (a instanceof View && overflows(b, dtype)) {
      return body(a, Number(b) * Infinity, dtypes.float32, out);
    }
    return applyElementwise(
      primitive,
      [operandView(a, dtype), operandView(b, dtype)],
      { dtype },
      out,
    );
  };
  body.primitive = primitive;
  return body;
}

/**
 * `a === b`.
 * @defaultOf dtype 'bool'
 * @example nd.equal([1, 2, NaN], [1, 3, NaN]) // => [true, false, false]
 */
export const equal = binary('equal', 'comparison', compare('equal'));

/**
 * `a !== b`.
 * @defaultOf dtype 'bool'
 * @example nd.notEqual([1, 2], 2) // => [true, false]
 */
export const notEqual = binary('notEqual', 'comparison', compare('notEqual'));

/**
 * `a < b`. Complex numbers compare by real part, then imaginary part.
 * @defaultOf dtype 'bool'
 * @example nd.less(new Uint8Array([0, 255]), 300) // => [true, true]
 */
export const less = binary('less', 'comparison', compare('less'));

/**
 * `a <= b`.
 * @defaultOf dtype 'bool'
 * @example nd.lessEqual([1, 2, 3], 2) // => [true, true, false]
 */
export const lessEqual = binary('lessEqual', 'comparison', compare('lessEqual'));

/**
 * `a > b`.
 * @defaultOf dtype 'bool'
 * @example nd.greater([1, 2, 3], 2) // => [false, false, true]
 */
export const greater = binary('greater', 'comparison', swapped(compare('less')));

/**
 * `a >= b`.
 * @defaultOf dtype 'bool'
 * @example nd.greaterEqual([1, 2, 3], 2) // => [false, true, true]
 */
export const greaterEqual = binary('greaterEqual', 'comparison', swapped(compare('lessEqual')));

export interface ToleranceOptions {
  /** The difference allowed, as a share of the second value's magnitude. @default 1e-5 */
  rtol?: ArrayLike;
  /** The difference allowed at any magnitude, which adds to that from `rtol`. @default 1e-8 */
  atol?: ArrayLike;
  /** Whether NaN is close to NaN. @default false */
  equalNan?: boolean;
}

const IS_CLOSE = elementwise('isclose');
const IS_CLOSE_EQUAL_NAN = elementwise('iscloseEqualNan');

/**
 * Whether `|a - b| <= atol + rtol * |b|`. An infinity is close only to itself.
 * @example nd.isclose([1, 1], [1.000001, 1.001]) // => [true, false]
 */
export const isclose = alias(
  'isclose',
  op(
    'isclose',
    <O extends DType = 'bool'>(
      a: ArrayLike,
      b: ArrayLike,
      options?: ToleranceOptions & OutOptions<O>,
    ): NDArray<NoInfer<O>> => {
      const {
        rtol = 1e-5,
        atol = 1e-8,
        equalNan,
        out,
      } = readOptions(options, ['rtol', 'atol', 'equalNan', 'out']);
      const operands = [a, b, rtol, atol].map(toOperand);
      const [left, right, ...tolerances] = operands;
      // NumPy makes `b` inexact before it promotes.
      const isExact = right instanceof View && quotientOf(right.dtype) !== right.dtype;
      const common = quotientOf(commonDType(left, right));
      let dtype = isExact ? promote(common, dtypes.float64) : common;
      for (const tolerance of tolerances) {
        if (tolerance instanceof View) dtype = promote(dtype, realOf(tolerance.dtype));
      }
      const primitive = toBoolean(equalNan, 'equalNan', false) ? IS_CLOSE_EQUAL_NAN : IS_CLOSE;
      const inputs = operands.map((operand) => operandView(operand, dtype));
      return applyElementwise(primitive, inputs, { dtype }, out);
    },
  ),
);
