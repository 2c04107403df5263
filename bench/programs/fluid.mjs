/** Flow in a box with a sliding lid, as vorticity and a stream function. */

import * as nd from 'stridewise';

const DT = 0.1;
const VISCOSITY = 0.5;

/** @type {(f: nd.NDArray) => nd.NDArray} */
const neighbours = (f) =>
  f.get(':-2, 1:-1').add(f.get('2:, 1:-1')).add(f.get('1:-1, :-2')).add(f.get('1:-1, 2:'));

/** @type {import('../harness/programs.mjs').Program} */
export function run({ start, iterations }, step) {
  const w = start.copy();
  const psi = nd.zerosLike(w);
  for (let i = 0; i < iterations; i++) {
    step(() => {
      for (let j = 0; j < 10; j++) {
        step(() => {
          psi.set('1:-1, 1:-1', neighbours(psi).add(w.get('1:-1, 1:-1')).multiply(0.25));
        });
      }
      w.set(0, psi.get(1).multiply(-2));
      w.set(-1, psi.get(-2).multiply(-2).subtract(2));
      w.set(':', 0, psi.get(':', 1).multiply(-2));
      w.set(':', -1, psi.get(':', -2).multiply(-2));
      const u = psi.get('2:, 1:-1').subtract(psi.get(':-2, 1:-1')).divide(2);
      const v = psi.get('1:-1, :-2').subtract(psi.get('1:-1, 2:')).divide(2);
      const dwdx = w.get('1:-1, 2:').subtract(w.get('1:-1, :-2')).divide(2);
      const dwdy = w.get('2:, 1:-1').subtract(w.get(':-2, 1:-1')).divide(2);
      const diffusion = neighbours(w).subtract(w.get('1:-1, 1:-1').multiply(4)).multiply(VISCOSITY);
      const change = diffusion.subtract(u.multiply(dwdx)).subtract(v.multiply(dwdy)).multiply(DT);
      w.set('1:-1, 1:-1', w.get('1:-1, 1:-1').add(change));
    });
  }
  return [w, psi];
}
