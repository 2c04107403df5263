import { isInteger } from '../../core/dtype.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { castTo } from '../support/copy.js';
import { alias, binary, binaryKernel, operandView } from './binary.js';
import { type UnaryBody, unaryKernel, unchanged } from './unary.js';

const CHECK_EXPONENTS = kernel('checkExponents');
const raise = binaryKernel('power');
const multiply = binaryKernel('multiply');

/** The exponents that have a cheaper kernel for real numbers. */
const SHORTCUTS = new Map<unknown, UnaryBody>([
  [-1, unaryKernel('reciprocal')],
  [0.5, unaryKernel('sqrt')],
  [1, unchanged],
  [3, unaryKernel('cube')],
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
  if (dtype.kind === 'signed' && (typeof b === 'object' || Number(b) < 0)) {
    emit(CHECK_EXPONENTS, [], [castTo(exponent, dtype)]);
  }
  return raise(a, exponent, dtype, out);
});

/**
 * The Array API's name for `power`.
 * @example nd.pow(2, 10) // => 1024
 */
export const pow = alias('pow', power);
