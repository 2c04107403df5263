// Generators for property tests.

import fc from 'fast-check';
import { DTYPE_PER_SIZE } from './dense';
import { LAYOUTS, WRITABLE_LAYOUTS } from './layouts';
import { randomDense } from './random';

export const anyLayout = fc.constantFrom(...LAYOUTS);
export const anyWritableLayout = fc.constantFrom(...WRITABLE_LAYOUTS);

/** Shapes of up to five axes, now and then empty. */
export function anyShape(minRank = 0): fc.Arbitrary<number[]> {
  const length = fc.constantFrom(1, 2, 3, 4, 5, 1, 2, 3, 7, 2, 3, 0);
  return fc.array(length, { minLength: minRank, maxLength: 5 });
}

export function anyDense(minRank = 0) {
  return fc
    .tuple(fc.constantFrom(...DTYPE_PER_SIZE), anyShape(minRank), fc.nat())
    .map(([dtype, shape, seed]) => randomDense(dtype, shape, seed));
}

/** Checks a property of seeded values, so that a failure repeats. */
export function forAll<T>(
  arbitraries: { [K in keyof T]: fc.Arbitrary<T[K]> },
  check: (values: T) => void,
  numRuns = 200,
): void {
  const values = fc.record(arbitraries) as fc.Arbitrary<T>;
  fc.assert(fc.property(values, check), { seed: 1, numRuns, includeErrorInReport: true });
}
