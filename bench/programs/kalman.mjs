/** A Kalman filter that tracks a point in a plane, on matrices of at most 4 by 4. */

import * as nd from 'stridewise';

/** @type {import('../harness/programs.mjs').Program} */
export function run({ readings }, step) {
  const motion = nd.array([
    [1, 0, 0.1, 0],
    [0, 1, 0, 0.1],
    [0, 0, 1, 0],
    [0, 0, 0, 1],
  ]);
  const sensor = nd.eye(4).get(':2');
  const [motionNoise, sensorNoise] = [nd.eye(4).multiply(0.01), nd.eye(2).multiply(0.5)];
  /** @type {nd.NDArray[]} */
  let [x, p] = [nd.zeros(4), nd.eye(4)];
  const track = nd.zeros([readings.shape[0], 4]);
  for (let t = 0; t < readings.shape[0]; t++) {
    step(() => {
      x = motion.matmul(x);
      p = motion.matmul(p).matmul(motion.T).add(motionNoise);
      const gain = p
        .matmul(sensor.T)
        .matmul(nd.linalg.inv(sensor.matmul(p).matmul(sensor.T).add(sensorNoise)));
      x = x.add(gain.matmul(readings.get(t).subtract(sensor.matmul(x))));
      p = p.subtract(gain.matmul(sensor).matmul(p));
      track.set(t, x);
      return [x, p];
    });
  }
  return track;
}
