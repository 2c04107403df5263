/** The Mandelbrot set, with a mask of the points that have not yet escaped. */

import * as nd from 'stridewise';

/** @type {import('../harness/programs.mjs').Program} */
export function run({ x, y, iterations }, step) {
  const c = nd.sort(x).add(nd.sort(y).get(':', null).multiply({ re: 0, im: 1 }));
  const z = nd.zerosLike(c);
  const counts = nd.zeros(c.shape, { dtype: 'int64' });
  for (let i = 0; i < iterations; i++) {
    step(() => {
      const inside = nd.abs(z).less(2);
      z.set(inside, z.get(inside).power(2).add(c.get(inside)));
      counts.set(inside, i);
    });
  }
  return counts;
}
