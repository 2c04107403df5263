import { isInteger } from '../../core/dtype.js';
import { View } from '../../core/view.js';
import { CHECK_EXPONENTS } from '../../primitives/elementwise/check-exponents.js';
import { castTo } from '../../primitives/support/copy.js';
import { operandView } from '../support/operands.js';
import { alias, binary, binaryBody } from './binary.js';
import { type UnaryBody, unaryBody, unchanged } from './unary.js';

const raise = binaryBody('power');
const multiply = binaryBody('multiply');

/** The exponents that have a cheaper kernel for real numbers. */
const SHORTCUTS = new Map<unknown, UnaryBody>([
  [-1, unaryBody('reciprocal')],
  [0.5, unaryBody('sqrt')],
  [1, unchanged],
  [3, unaryBody('cube')],
]);

/**
 * `a` raised to `b`. An integer to a negative integer power throws. As in NumPy, the scalar exponent
 * 0.5 means `sqrt`, so `-Infinity` gives NaN.
 * @example nd.power([2, 3], 3) // => [8, 27]
 */
export const power = binary('power', 'numeric', (a, b, dtype, out) => {
  if (b === 2) return multiply(a, a, dtype, out);
  const hasShortcuts = dtype.kind === 'float' || (isInteger(dtype) && b !== -1);
  const shortcut = hasShortcuts ? SHORTCUTS.get(b) : undefined;
  if (shortcut !== undefined) return shortcut(operandView(a, dtype), dtype, out);
  const exponent = operandView(b, dtype);
  const isEmpty = a instanceof View && a.size === 0;
  if (dtype.kind === 'signed' && !isEmpty && (typeof b === 'object' || Number(b) < 0)) {
    CHECK_EXPONENTS([castTo(exponent, dtype)], undefined);
  }
  return raise(a, exponent, dtype, out);
});

/**
 * The Array API's name for `power`.
 * @example nd.pow(2, 10) // => 1024
 */
export const pow = alias('pow', power);
