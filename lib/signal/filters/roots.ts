// From a filter's zeros and poles to its coefficients. The lists are short, so this is plain
// JavaScript. A list of roots has one of each conjugate pair, and a real root has an `im` of exactly 0.

import type { Complex } from '../../../types/dtype.js';

export interface Roots {
  readonly zeros: readonly Complex[];
  readonly poles: readonly Complex[];
  readonly gain: number;
}

export const realRoot = (re: number): Complex => ({ re, im: 0 });

export const magnitude = ({ re, im }: Complex): number => Math.hypot(re, im);

export const scaled = ({ re, im }: Complex, factor: number): Complex => ({
  re: re * factor,
  im: im * factor,
});

const isReal = (root: Complex): boolean => root.im === 0;

/** Removes and returns the first of the roots with the lowest cost. */
function takeBest(roots: Complex[], cost: (root: Complex) => number): Complex {
  const costs = roots.map(cost);
  return roots.splice(costs.indexOf(Math.min(...costs)), 1)[0];
}

/** Removes the best root, and if it is real the next best real one. Gives their quadratic too. */
function takePair(roots: Complex[], cost: (root: Complex) => number): [Complex, number[]] {
  const first = takeBest(roots, cost);
  const { re, im } = first;
  if (!isReal(first)) return [first, [1, -2 * re, re * re + im * im]];
  const second = takeBest(roots, (root) => (isReal(root) ? cost(root) : Infinity));
  // Adding 0 turns a -0 into 0.
  return [first, [1, -re - second.re + 0, re * second.re + 0]];
}

/**
 * Second-order sections, for as many zeros as poles. As in SciPy, the poles nearest the unit circle
 * come last, each pair takes the nearest zeros that are left, and the first section has the gain.
 */
export function sectionsOf({ zeros, poles, gain }: Roots): number[][] {
  const filler = poles.filter(isReal).length % 2 === 1 ? [realRoot(0)] : [];
  const [zerosLeft, polesLeft] = [zeros, poles].map((roots) => [...roots, ...filler]);
  const sections: number[][] = [];
  while (polesLeft.length > 0) {
    const [pole, a] = takePair(polesLeft, (root) => Math.abs(1 - magnitude(root)));
    const [, b] = takePair(zerosLeft, ({ re, im }) =>
      Math.hypot(re - pole.re, Math.abs(im) - Math.abs(pole.im)),
    );
    const factor = polesLeft.length === 0 ? gain : 1;
    sections.unshift([...b.map((each) => each * factor), ...a]);
  }
  return sections;
}

/** The polynomial with these roots, from its highest power, whose coefficient is `gain`. */
export function polynomialOf(roots: readonly Complex[], gain = 1): number[] {
  let product = [1];
  for (const root of roots) {
    const { re, im } = root;
    const factor = isReal(root) ? [1, -re] : [1, -2 * re, re * re + im * im];
    const before = product;
    product = Array.from({ length: before.length + factor.length - 1 }, (_, at) =>
      factor.reduce((sum, each, lag) => sum + each * (before[at - lag] ?? 0), 0),
    );
  }
  return product.map((each) => each * gain);
}
