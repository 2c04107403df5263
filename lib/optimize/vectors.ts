// The searches decide each step from values, so they keep their vectors as plain numbers.

import { dtypes, requireReal } from '../core/dtype.js';
import { fail } from '../core/errors.js';
import { type NDArray, viewOf } from '../core/ndarray.js';
import type { Shape } from '../core/shape.js';
import { wrap } from '../memory/scope.js';
import { toView } from '../ops/support/convert.js';
import { copyOf } from '../primitives/support/copy.js';
import { reshaped } from '../primitives/support/views.js';
import { requireOutside } from '../runtime/reading.js';

export function requirePlainCode(): void {
  for (const transform of ['grad', 'vmap'] as const) {
    requireOutside(transform, 'its steps depend on values', 'call it outside');
  }
}

/** A float64 copy of an argument, which must be real and finite. */
export function toFinite(value: unknown, what: string): NDArray<'float64'> {
  const view = toView(value);
  requireReal(view.dtype, what);
  const array = wrap<'float64'>(copyOf(view, dtypes.float64));
  const flat = array.reshape([view.size]);
  const areFinite = flat.isfinite();
  if (areFinite.all().item()) return array;
  const at = Number(areFinite.argmin().item());
  return fail('ERR_ND_VALUE', `${what} must be finite, but element ${at} is ${flat.item(at)}`);
}

export function arrayOf(values: Float64Array, shape: Shape): NDArray<'float64'> {
  return wrap(reshaped(copyOf(toView(values)), shape));
}

export function vectorOf(array: NDArray): Float64Array {
  const exact = viewOf(array).dtype === dtypes.float64 ? array : array.astype('float64');
  return exact.toTypedArray() as Float64Array;
}

export function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += a[at] * b[at];
  return sum;
}

/** Adds `factor * source` to `target`. */
export function addScaled(target: Float64Array, factor: number, source: Float64Array): void {
  for (let at = 0; at < target.length; at++) target[at] += factor * source[at];
}

export function largestMagnitude(values: Float64Array): number {
  let largest = 0;
  for (let at = 0; at < values.length; at++) largest = Math.max(largest, Math.abs(values[at]));
  return largest;
}

/** The Euclidean length, even where the squares would overflow or vanish. */
export function norm(values: Float64Array): number {
  const largest = largestMagnitude(values);
  if (largest === 0 || !Number.isFinite(largest)) return largest;
  let sum = 0;
  for (let at = 0; at < values.length; at++) sum += (values[at] / largest) ** 2;
  return largest * Math.sqrt(sum);
}
