/** Bodies that all attract each other. */

import * as nd from 'stridewise';

const DT = 0.001;
const SOFTENING = 0.01;

/** @type {import('../harness/programs.mjs').Program} */
export function run({ position, velocity, mass, iterations }, step) {
  for (let i = 0; i < iterations; i++) {
    step(() => {
      const offset = position.get(null, ':', ':').subtract(position.get(':', null, ':'));
      const squared = offset.power(2).sum(2).add(SOFTENING);
      const pull = mass.divide(squared.multiply(nd.sqrt(squared)));
      const acceleration = offset.multiply(pull.get(':', ':', null)).sum(1);
      velocity = velocity.add(acceleration.multiply(DT));
      position = position.add(velocity.multiply(DT));
      return [position, velocity];
    });
  }
  return [position, velocity];
}
