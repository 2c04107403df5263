import { Dense, type DType, type Shape } from './dense';

const { imul } = Math;

/** `count` seeded integers from 0 up to, but without, `limit`, which is at most 2^31. */
export function randomInts(count: number, limit: number, seed: number): Int32Array {
  const result = new Int32Array(count);
  const start = imul(seed + 1, 0x2545f491);
  for (let i = 0; i < count; i++) {
    let hash = imul(start + i, 0x9e3779b1);
    hash = imul(hash ^ (hash >>> 15), 0x85ebca6b);
    result[i] = (((hash ^ (hash >>> 13)) >>> 0) / 2 ** 32) * limit;
  }
  return result;
}

/** Seeded values: integers over their whole range, and finite floats below 128 in size. */
export function randomDense(dtype: DType, shape: Shape, seed = 0): Dense {
  const x = new Dense(dtype, shape);
  const { lanes } = x;
  if (dtype === 'bool') {
    x.bytes.set(randomInts(lanes.length, 2, seed));
  } else if (dtype.includes('int')) {
    x.bytes.set(randomInts(x.bytes.length, 256, seed));
  } else if (dtype === 'float16' || dtype === 'bfloat16') {
    // Bit patterns from 1/16 up to 128, of either sign.
    const [low, high] = dtype === 'float16' ? [0x2c00, 0x5800] : [0x3d80, 0x4300];
    const draws = randomInts(lanes.length, 2 * (high - low), seed);
    for (let i = 0; i < draws.length; i++) lanes[i] = (low + (draws[i] >> 1)) | (draws[i] << 15);
  } else {
    const draws = randomInts(lanes.length, 2 ** 24, seed);
    for (let i = 0; i < draws.length; i++) lanes[i] = (draws[i] + 1) / 65537 - 128;
  }
  return x;
}
