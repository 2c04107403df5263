// Comparisons with values that a test has computed in float64, whatever the result's dtype.

import type * as nd from 'stridewise';

export const doubles = (x: nd.NDArray) => x.astype('float64').toTypedArray();

/** Compares bit for bit, without the slow diff that `toEqual` makes of long arrays. */
export function expectSame(actual: nd.NDArray, expected: Float64Array, context: string): void {
  const [got, want] = [doubles(actual), expected].map((x) =>
    Buffer.from(x.buffer, x.byteOffset, x.byteLength),
  );
  expect(`${context}: ${got.equals(want) ? 'same' : 'differs'}`).toBe(`${context}: same`);
}

/** The largest error relative to the expected value, or to `floor` where that is larger. */
export function worstError(actual: nd.NDArray, expected: Float64Array, floor: number): number {
  const { abs, max } = Math;
  const got = doubles(actual);
  expect(got.length).toBe(expected.length);
  return expected.reduce((worst, v, i) => max(worst, abs(got[i] - v) / max(abs(v), floor)), 0);
}
