/** The price of an option that lapses above a barrier, over simulated paths. */

import * as nd from 'stridewise';

const BARRIER = 120;
const STRIKE = 100;

/** @type {import('../harness/programs.mjs').Program} */
export function run({ shocks }, step) {
  const [days, paths] = shocks.shape;
  /** @type {nd.NDArray} */
  let price = nd.full(paths, 100);
  let alive = nd.ones(paths, { dtype: 'bool' });
  for (let day = 0; day < days; day++) {
    step(() => {
      price = price.multiply(nd.exp(shocks.get(day).multiply(0.03).add(0.0002)));
      alive = alive.logicalAnd(price.less(BARRIER));
      return [price, alive];
    });
  }
  return nd.where(alive, nd.maximum(price.subtract(STRIKE), 0), 0).mean();
}
