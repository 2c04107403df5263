import { inspect } from 'node:util';
import * as nd from 'stridewise';
import { cStrides, Dense, type DType, elements, lanesPerItem, numbers } from './dense';
import { sameBytes, toDense } from './layouts';

/** The allowances add up. With none, values match exactly: -0 is not 0, and NaN is NaN. */
export interface Tolerance {
  ulp?: number;
  rtol?: number;
  atol?: number;
  /** Lets 0 and -0 stand for each other. */
  anyZero?: boolean;
}

interface Comparison extends Tolerance {
  /** Starts the failure message. */
  context?: string;
  /** Describes the inputs behind the element at a flat position. */
  explain?(position: number): string;
}

// Jest's sandbox makes each look-up of a global slow.
const { abs, floor, log2, max } = Math;
const { is } = Object;
const { isFinite: finite } = Number;

/** Fraction bits and least normal exponent. */
const FLOAT_FORMATS: Partial<Record<DType, [number, number]>> = {
  float16: [10, -14],
  bfloat16: [7, -126],
  float32: [23, -126],
  float64: [52, -1022],
  complex64: [23, -126],
  complex128: [52, -1022],
};

export const show = (value: unknown) => inspect(value, { breakLength: Number.POSITIVE_INFINITY });

/** The flat positions at which two arrays of one dtype and shape differ. */
function mismatches(actual: Dense, expected: Dense, tolerance: Tolerance): number[] {
  const { ulp = 0, rtol = 0, atol = 0, anyZero = false } = tolerance;
  const format = FLOAT_FORMATS[expected.dtype];
  const width = lanesPerItem(expected.dtype);
  const got = numbers(actual);
  const want = numbers(expected);

  const close = (i: number, [fractionBits, minExponent]: [number, number]) => {
    const a = got[i] as number;
    const e = want[i] as number;
    if (a === e) return anyZero || atol > 0 || (width === 2 && ulp + rtol > 0);
    if (!finite(a) || !finite(e)) return false;
    // The error of a complex part counts against the larger part.
    const other = width === 2 ? (want[i ^ 1] as number) : 0;
    const scale = max(abs(e), finite(other) ? abs(other) : 0);
    const spacing = 2 ** (max(floor(log2(scale)), minExponent) - fractionBits);
    return abs(a - e) <= ulp * spacing + rtol * scale + atol;
  };

  const wrong: number[] = [];
  for (let i = 0; i < want.length; i++) {
    if (is(got[i], want[i]) || (format && close(i, format))) continue;
    if (wrong.at(-1) !== floor(i / width)) wrong.push(floor(i / width));
  }
  return wrong;
}

/** Checks the dtype, shape and values of an NDArray. */
export function expectArray(actual: unknown, expected: Dense, comparison: Comparison = {}): void {
  const { context = 'array', explain, ...tolerance } = comparison;
  if (!nd.isNDArray(actual)) throw new Error(`${context}: ${show(actual)} is not an NDArray`);
  const got = toDense(actual);
  if (`${got}` !== `${expected}`) throw new Error(`${context}: expected ${expected}, got ${got}`);
  if (sameBytes(got.bytes, expected.bytes)) return;
  const wrong = mismatches(got, expected, tolerance);
  if (wrong.length === 0) return;

  const [have, want] = [got, expected].map((x) => (x.dtype === 'bool' ? x.bytes : elements(x)));
  const lines = wrong.slice(0, 8).map((i) => {
    const index = cStrides(got.shape).map((stride, axis) => floor(i / stride) % got.shape[axis]);
    const inputs = explain ? ` for ${explain(i)}` : '';
    return `  at [${index.join(', ')}]${inputs}: expected ${show(want[i])}, got ${show(have[i])}`;
  });
  const summary = `${wrong.length} of ${want.length} elements differ, tolerance ${show(tolerance)}`;
  throw new Error([`${context}: ${summary}`, ...lines].join('\n'));
}

/** Checks an array, a plain value, or a list or record of them. */
export function expectResult(actual: unknown, expected: unknown, how: Comparison = {}): void {
  const { context = 'result' } = how;
  if (expected instanceof Dense) {
    expectArray(actual, expected, how);
  } else if (typeof expected === 'object' && expected !== null) {
    const fields = Object(actual) as Record<string, unknown>;
    const [got, want] = [fields, expected].map((x) => Object.keys(x).sort().join());
    if (got !== want || Array.isArray(actual) !== Array.isArray(expected)) {
      throw new Error(`${context}: expected the keys ${want}, got ${show(actual)}`);
    }
    for (const [key, value] of Object.entries(expected)) {
      expectResult(fields[key], value, { ...how, context: `${context}, field ${key}` });
    }
  } else if (!is(actual, expected)) {
    throw new Error(`${context}: expected ${show(expected)}, got ${show(actual)}`);
  }
}

/** Checks a small array against nested values written in the test. */
export function expectValues(actual: nd.NDArray, dtype: DType, values: unknown): void {
  expect({ dtype: actual.dtype, values: actual.toArray() }).toEqual({ dtype, values });
}

/** Whether the strides are C's; those of axes of length 1 do not matter. */
export function isCOrdered(x: nd.NDArray): boolean {
  const strides = cStrides(x.shape);
  return x.size === 0 || x.shape.every((n, axis) => n === 1 || x.strides[axis] === strides[axis]);
}
