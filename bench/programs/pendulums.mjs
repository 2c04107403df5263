/** Many damped pendulums, advanced by the classic Runge-Kutta method. */

import * as nd from 'stridewise';

const DT = 0.01;

/** @type {(state: nd.NDArray) => nd.NDArray} */
function slope(state) {
  const [angle, speed] = state;
  return nd.stack([speed, nd.sin(angle).multiply(-9.81).subtract(speed.multiply(0.1))]);
}

/** @type {import('../harness/programs.mjs').Program} */
export function run({ state, iterations }, step) {
  for (let i = 0; i < iterations; i++) {
    state = step(() => {
      const k1 = slope(state);
      const k2 = slope(state.add(k1.multiply(DT / 2)));
      const k3 = slope(state.add(k2.multiply(DT / 2)));
      const k4 = slope(state.add(k3.multiply(DT)));
      return state.add(
        k1
          .add(k2.multiply(2))
          .add(k3.multiply(2))
          .add(k4)
          .multiply(DT / 6),
      );
    });
  }
  return state;
}
