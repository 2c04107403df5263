// Filters at the sizes where their loops change, against a plain loop over each window.

import * as nd from 'stridewise';
import { doubles, expectSame } from '../support';
import {
  byPixel,
  expectBlend,
  LENGTHS,
  MODES,
  type Mode,
  random,
  reader,
  SUMMED_DTYPES,
} from './plain';

const { exp, floor, max, min } = Math;
const { image } = nd;

function extend(index: number, length: number, mode: Mode): number {
  if (mode === 'constant' || (index >= 0 && index < length)) return index;
  if (mode === 'nearest' || length === 1) return min(max(index, 0), length - 1);
  if (mode === 'wrap') return ((index % length) + length) % length;
  const overhang = mode === 'reflect' ? 0.5 : 0;
  const edge = index < 0 ? -overhang : length - 1 + overhang;
  return extend(2 * edge - index, length, mode);
}

/** Reduces each window, whose pixels come in C order. A mirrored one has its extra pixel after. */
function byWindow(
  x: nd.NDArray,
  window: readonly number[],
  mode: Mode,
  reduce: (pixels: Float64Array) => number,
  isMirrored = false,
): Float64Array {
  const at = reader(x);
  const [rows, columns] = window.map((size, axis) => {
    const [length, before] = [x.shape[axis], floor((isMirrored ? size - 1 : size) / 2)];
    return Array.from({ length: length + size }, (_, i) => extend(i - before, length, mode));
  });
  const [height, width] = window;
  const pixels = new Float64Array(height * width);
  return byPixel(x.shape, (row, column, channel) => {
    for (let i = 0; i < pixels.length; i++) {
      pixels[i] = at(rows[row + floor(i / width)], columns[column + (i % width)], channel);
    }
    return reduce(pixels);
  });
}

function correlated(x: nd.NDArray, kernel: nd.NDArray, mode: Mode): Float64Array {
  const weights = doubles(kernel);
  return byWindow(x, kernel.shape, mode, (pixels) =>
    pixels.reduce((sum, pixel, i) => sum + pixel * weights[i], 0),
  );
}

function bell(sigma: number): nd.NDArray {
  const radius = floor(4 * sigma + 0.5);
  const weights = nd.array(
    Array.from({ length: 2 * radius + 1 }, (_, i) => exp(-0.5 * ((i - radius) / sigma) ** 2)),
  );
  return weights.divide(weights.sum());
}

function expectBlurred(x: nd.NDArray, sigmas: number[], mode: Mode): void {
  const exact = correlated(x, nd.outer(bell(sigmas[0]), bell(sigmas[1])), mode);
  expectBlend(image.gaussianBlur(x, sigmas, { mode }), exact, `[${x.shape}] by ${sigmas}`);
}

function expectRanked(x: nd.NDArray, window: number[], mode: Mode): void {
  const middle = floor((window[0] * window[1]) / 2);
  for (const [name, rank] of [
    ['erode', 0],
    ['median', middle],
    ['dilate', -1],
  ] as const) {
    const choose = (pixels: Float64Array) => pixels.sort().at(rank) as number;
    const exact = byWindow(x, window, mode, choose, name === 'dilate');
    expectSame(image[name](x, window, { mode }), exact, `${name} of [${x.shape}] by ${window}`);
  }
}

describe.each(SUMMED_DTYPES)('in %s', (dtype) => {
  test.each(MODES)('weighted sums at each width, in mode %s', (mode) => {
    const kernel = random('float32', [3, 4]).divide(512);
    for (const shape of [...LENGTHS.map((width) => [4, width, 1]), [9, 11, 3], [1, 30, 5]]) {
      const x = random(dtype, shape);
      expectBlend(image.filter(x, kernel, { mode }), correlated(x, kernel, mode), `[${shape}]`);
      expectBlurred(x, [0.3, 0.7], mode);
    }
  });

  test.each(MODES)('a bell that is wider than the image, in mode %s', (mode) => {
    for (const length of [1, 2, 5, 8, 9, 10, 17]) {
      expectBlurred(random(dtype, [length, 3, 2]), [2, 0.1], mode);
      expectBlurred(random(dtype, [3, length, 2]), [0.1, 2], mode);
    }
    expectBlurred(random(dtype, [2, 9, 1]), [0.1, 300], mode);
  });

  test('rgbToGray at each length, in both layouts', () => {
    for (const length of [...LENGTHS, 1023, 1024, 1025, 2100]) {
      for (const channels of [3, 4]) {
        const x = random(dtype, [1, length, channels]);
        const at = reader(x);
        const exact = byPixel(
          [1, length, 1],
          (y, x) => 0.299 * at(y, x, 0) + 0.587 * at(y, x, 1) + 0.114 * at(y, x, 2),
        );
        expectBlend(image.rgbToGray(x), exact, `[${x.shape}]`);
        const planes = x.transpose([2, 0, 1]).copy();
        expectBlend(image.rgbToGray(planes, { layout: 'NCHW' }), exact, `[${planes.shape}]`);
      }
    }
  });
});

describe.each(['uint8', 'int32', 'float32', 'float64'] as const)('rank filters in %s', (dtype) => {
  test.each([
    [3, 3],
    [5, 5],
    [2, 3],
  ])('%d by %d, at each width', (...window) => {
    for (const [i, width] of LENGTHS.entries()) {
      expectRanked(random(dtype, [3, width, 1]), window, MODES[i % MODES.length]);
    }
  });

  test.each(MODES)('windows of each size, in mode %s', (mode) => {
    for (const side of [1, 2, 4, 5, 6, 9, 16, 17, 25, 40, 65]) {
      expectRanked(random(dtype, [2, 19, 3]), [1, side], mode);
      expectRanked(random(dtype, [17, 2, 2]), [side, 1], mode);
    }
  });

  test('on either side of the most pixels that a byte can count', () => {
    const x = random(dtype, [9, 12, 1]);
    for (const each of [x, x.greater(0).astype(dtype)]) {
      expectRanked(each, [15, 17], 'reflect');
      expectRanked(each, [16, 16], 'reflect');
    }
  });
});

test('a window far larger than the image takes no memory for its margins', () => {
  expect(image.dilate([[1, 3, 2]], 2 ** 40).toArray()).toEqual([[3, 3, 3]]);
  expect(image.erode([[1, 3, 2]], 2 ** 40, { mode: 'constant' }).toArray()).toEqual([[0, 0, 0]]);
});

test('a pixel whose weight is zero is not read', () => {
  const slopes = image.sobel([[1, Number.NaN, 4]], 1);
  expect(slopes.toArray()).toEqual([[Number.NaN, 12, Number.NaN]]);
});

test('a half type is summed in float32', () => {
  const x = nd.full([3, 3], 60_000, { dtype: 'float16' });
  expect(image.filter(x, [[1, 1, -1]]).toArray()).toEqual(x.toArray());
});
