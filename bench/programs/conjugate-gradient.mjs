/** Conjugate gradients on a tridiagonal system whose matrix is never formed. */

import * as nd from 'stridewise';

/** @type {(x: nd.NDArray) => nd.NDArray} */
function apply(x) {
  const y = x.multiply(2.01);
  y.set('1:', y.get('1:').subtract(x.get(':-1')));
  y.set(':-1', y.get(':-1').subtract(x.get('1:')));
  return y;
}

/** @type {import('../harness/programs.mjs').Program} */
export function run({ b, iterations }, step) {
  let x = nd.zerosLike(b);
  let [r, p] = [b, b];
  let squared = r.matmul(r).toNumber();
  for (let i = 0; i < iterations; i++) {
    step(() => {
      const ap = apply(p);
      const alpha = squared / p.matmul(ap).toNumber();
      x = x.add(p.multiply(alpha));
      r = r.subtract(ap.multiply(alpha));
      const previous = squared;
      squared = r.matmul(r).toNumber();
      p = r.add(p.multiply(squared / previous));
      return [x, r, p];
    });
  }
  return x;
}
