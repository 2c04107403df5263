// What the image tests share: images of `[H, W, C]`, and plain loops over them in float64.

import type * as nd from 'stridewise';
import { doubles, randomDense, toNd } from '../support';

export type Mode = 'reflect' | 'constant' | 'nearest' | 'mirror' | 'wrap';

export const MODES: Mode[] = ['reflect', 'constant', 'nearest', 'mirror', 'wrap'];
export const SUMMED_DTYPES = ['uint8', 'float32', 'float64'] as const;
/** On either side of 1 to 8 vectors, of any width. */
export const LENGTHS = [1, 2, 3, 4, 8, 16, 32, 64, 128, 256].flatMap((n) =>
  n < 4 ? [n] : [n, n + 1, 2 * n - 1],
);

const { abs, max, min } = Math;

export const random = (dtype: nd.DType, shape: number[], seed = 0): nd.NDArray =>
  toNd(randomDense(dtype, shape, seed));

/** Reads the pixels of an image, and gives `outside` beyond its edges. */
export function reader(x: nd.NDArray, outside = 0): (y: number, x: number, c: number) => number {
  const [height, width, channels] = x.shape;
  const values = doubles(x);
  return (row, column, channel) =>
    row >= 0 && row < height && column >= 0 && column < width
      ? values[(row * width + column) * channels + channel]
      : outside;
}

export function byPixel(
  [height, width, channels]: readonly number[],
  value: (y: number, x: number, channel: number) => number,
): Float64Array {
  const result = new Float64Array(height * width * channels);
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      for (let channel = 0; channel < channels; channel++) result[at++] = value(y, x, channel);
    }
  }
  return result;
}

/** Keys' kernel, with this slope at a distance of 1. */
export function cubic(slope: number, offset: number): number {
  const t = abs(offset);
  if (t >= 2) return 0;
  return t <= 1 ? (slope + 2) * t ** 3 - (slope + 3) * t ** 2 + 1 : slope * (t - 1) * (t - 2) ** 2;
}

export const tent = (offset: number): number => max(1 - abs(offset), 0);

/** For blends of `random` pixels. A byte must be the nearest, unless it is all but a tie. */
export function expectBlend(actual: nd.NDArray, exact: Float64Array, context: string): void {
  const isBytes = actual.dtype === 'uint8';
  const allowed = isBytes ? 0.501 : actual.dtype === 'float32' ? 3e-4 : 1e-9;
  const got = doubles(actual);
  expect(got.length).toBe(exact.length);
  const wrong = exact.findIndex(
    (value, i) => !(abs(got[i] - (isBytes ? min(max(value, 0), 255) : value)) <= allowed),
  );
  if (wrong >= 0) throw new Error(`${context}: ${got[wrong]} at ${wrong}, not ${exact[wrong]}`);
}
