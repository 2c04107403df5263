// Holds a function's derivative to central differences, in float64 and along random directions.

import * as nd from 'stridewise';

export type Fn = (...inputs: nd.NDArray[]) => nd.NDArray[];

export const isInexact = (x: nd.NDArray) => /float|complex/.test(x.dtype);
const isComplex = (x: nd.NDArray) => x.dtype.startsWith('complex');

export function noiseLike(x: nd.NDArray, rng: nd.random.Generator): nd.NDArray {
  const real = rng.standardNormal(x.shape);
  return isComplex(x) ? real.add(rng.standardNormal(x.shape).multiply({ re: 0, im: 1 })) : real;
}

/** The real inner product of two lists of arrays. */
function inner(a: nd.NDArray[], b: nd.NDArray[]): number {
  return a.reduce((sum, x, at) => sum + nd.vdot(x, b[at]).real().toNumber(), 0);
}

/** From the inputs to their cotangents, for fixed random cotangents of the results. */
export function pulledBack(fn: Fn, inputs: nd.NDArray[], seed: number): [Fn, nd.NDArray[]] {
  const rng = nd.random.defaultRng(seed);
  const cotangents = fn(...inputs).map((y) => noiseLike(y, rng));
  return [(...xs) => nd.vjp(fn, ...xs).pullback(cotangents), cotangents];
}

/**
 * Throws if the derivative is wrong. Returns false if differences cannot tell, because the function is
 * not finite or not smooth there.
 */
export function checkDerivative(fn: Fn, inputs: nd.NDArray[], seed = 1): boolean {
  const [pull, cotangents] = pulledBack(fn, inputs, seed);
  const gradients = pull(...inputs);
  const rng = nd.random.defaultRng(seed + 1);
  let hasTold = false;
  for (const [which, x] of inputs.entries()) {
    expect([gradients[which].dtype, gradients[which].shape]).toEqual([x.dtype, x.shape]);
    const direction = noiseLike(x, rng);
    const at = (step: number) =>
      inner(cotangents, fn(...inputs.with(which, x.add(direction.multiply(step)))));
    const slopes = [1e-6, 3.1e-7].map((step) => (at(step) - at(-step)) / (2 * step));
    const bound = 1e-5 * Math.abs(slopes[0]) + 1e-7;
    const bend = Math.abs(at(1e-6) + at(-1e-6) - 2 * at(0)) / 1e-6;
    const rounding = 1e-9 * Math.abs(at(0));
    if (!(Math.abs(slopes[0] - slopes[1]) < bound && bend < 1e3 * bound && rounding < bound))
      continue;
    const found = inner([gradients[which]], [direction]);
    if (!(Math.abs(found - slopes[0]) < 10 * bound)) {
      throw new Error(
        `the slope along input ${which} is ${found}, but differences give ${slopes[0]}`,
      );
    }
    hasTold = true;
  }
  return hasTold;
}

/** The first and second derivatives, where the function must be smooth. */
export function expectDerivatives(
  fn: (...xs: nd.NDArray[]) => nd.NDArray | nd.NDArray[],
  inputs: nd.NDArray[],
): void {
  const listed: Fn = (...xs) => [fn(...xs)].flat();
  expect(checkDerivative(listed, inputs)).toBe(true);
  expect(checkDerivative(pulledBack(listed, inputs, 3)[0], inputs, 5)).toBe(true);
}
