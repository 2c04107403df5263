import * as nd from 'stridewise';
import { randomDense, randomInts, toNd } from '../../support';

/** Inputs that send a quicksort down different paths, as whole numbers below 2^24 in size. */
export const PATTERNS: Record<string, (count: number) => Float64Array> = {
  random: (count) => Float64Array.from(randomInts(count, 2 ** 24, count)).map((v) => v - 2 ** 23),
  fewValues: (count) => Float64Array.from(randomInts(count, 3, count)),
  mostlyLargest: (count) => Float64Array.from(randomInts(count, 400, 1)).map((v) => (v ? 9 : -1)),
  constant: (count) => new Float64Array(count),
  ascending: (count) => new Float64Array(count).map((_, i) => i),
  descending: (count) => new Float64Array(count).map((_, i) => -1 - i),
  descendingInPairs: (count) => new Float64Array(count).map((_, i) => -1 - (i >> 1)),
  ascendingButLast: (count) => new Float64Array(count).map((_, i) => (i + 1) % count),
};

export const doubles = (x: nd.NDArray) => x.astype('float64').toTypedArray();

/** Compares bit for bit, without the slow diff that `toEqual` makes of long arrays. */
export function expectSame(actual: nd.NDArray, expected: Float64Array, context: string): void {
  const [got, want] = [doubles(actual), expected].map((x) =>
    Buffer.from(x.buffer, x.byteOffset, x.byteLength),
  );
  expect(`${context}: ${got.equals(want) ? 'same' : 'differs'}`).toBe(`${context}: same`);
}

/** The results of `run` on one thread and on several. */
export function onEachThreadCount<T>(run: () => T): T[] {
  const before = nd.getNumThreads();
  try {
    return [1, 2, 3].map((threads) => {
      nd.setNumThreads(threads);
      return run();
    });
  } finally {
    nd.setNumThreads(before);
  }
}

/** The largest error relative to the expected value, or to `floor` where that is larger. */
export function worstError(actual: nd.NDArray, expected: Float64Array, floor: number): number {
  const { abs, max } = Math;
  const got = doubles(actual);
  expect(got.length).toBe(expected.length);
  return expected.reduce((worst, v, i) => max(worst, abs(got[i] - v) / max(abs(v), floor)), 0);
}

/** Runs `apply` on two float32 matrices, so that a recording which kept a value would show. */
export async function expectSameWhenRecorded(apply: (x: nd.NDArray) => nd.NDArray): Promise<void> {
  const compiled = nd.compile(apply);
  for (const seed of [1, 2]) {
    const x = toNd(randomDense('float32', [5, 40], seed));
    const expected = doubles(apply(x));
    expectSame(compiled(x), expected, 'compiled');
    expectSame(await nd.offload(() => apply(x)), expected, 'offloaded');
  }
}
