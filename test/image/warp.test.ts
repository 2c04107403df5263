// Warps at the sizes where their loops change, and with matrices that lead far outside the image.

import * as nd from 'stridewise';
import { doubles, expectSame } from '../support';
import { byPixel, cubic, expectBlend, random, reader, SUMMED_DTYPES, tent } from './plain';

type Method = 'nearest' | 'bilinear' | 'bicubic';

const { floor } = Math;
const { warpAffine } = nd.image;
const METHODS: Method[] = ['nearest', 'bilinear', 'bicubic'];
const FILL = 9;

const matrixOf = (...six: number[]) => [six.slice(0, 3), six.slice(3)];

function expectWarped(x: nd.NDArray, matrix: number[][], size: number[], method: Method): void {
  const [[a, b, c], [d, e, f]] = matrix;
  const at = reader(x, FILL);
  const weigh = method === 'bilinear' ? tent : (offset: number) => cubic(-0.75, offset);
  const exact = byPixel([...size, x.shape[2]], (row, column, channel) => {
    const u = (e * (column - c) - b * (row - f)) / (a * e - b * d);
    const v = (a * (row - f) - d * (column - c)) / (a * e - b * d);
    if (method === 'nearest') return at(floor(v + 0.5), floor(u + 0.5), channel);
    let sum = 0;
    for (let i = floor(v) - 1; i <= floor(v) + 2; i++) {
      for (let j = floor(u) - 1; j <= floor(u) + 2; j++) {
        sum += weigh(i - v) * weigh(j - u) * at(i, j, channel);
      }
    }
    return sum;
  });
  const actual = warpAffine(x, matrix, size, { method, fill: FILL });
  expectBlend(actual, exact, `[${x.shape}] to [${size}]`);
}

describe.each(METHODS)('%s', (method) => {
  describe.each(SUMMED_DTYPES)('in %s', (dtype) => {
    test('at each count of channels, across every edge', () => {
      const turn = matrixOf(1.31, 0.43, 2.117, -0.37, 1.23, 6.319);
      for (let channels = 1; channels <= 9; channels++) {
        for (const width of [1, 2, 4, 5, 8, 9]) {
          expectWarped(random(dtype, [6, width, channels]), turn, [17, 19], method);
        }
      }
    });

    test.each([
      [63, 127],
      [64, 128],
      [65, 129],
      [3, 400],
    ])('to [%d, %d], around the size of a tile', (...size) => {
      const turn = matrixOf(2.9173, -0.3119, 7.0713, 0.2371, 1.5137, -9.3317);
      expectWarped(random(dtype, [40, 90, 3]), turn, size, method);
    });
  });

  test('a position far along a row is as precise as one at its start', () => {
    const shift = matrixOf(1, 0, -999_000.3, 0, 1, 0);
    expectWarped(random('float32', [1, 1_000_000, 1]), shift, [1, 300], method);
  });

  test('a step of millions of pixels still finds the image', () => {
    for (const step of [2 ** 21, 2 ** 22, 2 ** 40]) {
      const shrink = matrixOf(1 / step, 0, 150, 0, 1, 0);
      expectWarped(random('float32', [2, 5, 1]), shrink, [2, 200], method);
    }
  });

  test('a whole shift copies pixels, even beside a NaN', () => {
    const x = random('float32', [9, 21, 3]);
    x.set(4, 10, 0, Number.NaN);
    x.set(5, 5, 1, Infinity);
    const at = reader(x, Number.NaN);
    const moved = warpAffine(x, matrixOf(1, 0, 2, 0, 1, -1), [9, 21], { method, fill: Number.NaN });
    expect(doubles(moved)).toEqual(byPixel(x.shape, (y, x, c) => at(y + 1, x - 2, c)));
  });

  test.each([
    [0, 0, 0, 0, 0, 0],
    [1, 2, 0, 2, 4, 0],
    [Number.NaN, 0, 0, 0, 1, 0],
    [1, 0, Number.NaN, 0, 1, 0],
    [1, 0, 0, 0, Infinity, 0],
    [1, 0, 0, 0, 1, -Infinity],
    [1, 0, 2 ** 32, 0, 1, 0],
    [1, 0, 0, 0, 1, -1e300],
  ])('[[%d, %d, %d], [%d, %d, %d]] gives only the fill', (...six) => {
    const warped = warpAffine(nd.ones([6, 7, 3]), matrixOf(...six), [5, 140], { method, fill: 4 });
    expectSame(warped, new Float64Array(warped.size).fill(4), 'the fill');
  });

  test('no matrix shows the memory around an image', () => {
    const frame = nd.full([12, 14, 3], 255, { dtype: 'uint8' });
    const x = frame.get('3:-3', '3:-3');
    x.fill(0);
    const sizes = [
      0,
      5e-324,
      1e-300,
      2 ** -31,
      2 ** -21,
      0.5,
      1,
      3,
      2 ** 30,
      2 ** 31,
      2 ** 63,
      1e308,
    ];
    const choices = nd.array([...sizes, ...sizes.map((size) => -size), Number.NaN, Infinity]);
    const draws = nd.random.defaultRng(1).integers(0, choices.size, [3000, 2, 3]);
    const matrices = choices.take(draws);
    for (let i = 0; i < 3000; i++) {
      expect(warpAffine(x, matrices.get(i), [3, 130], { method }).any().item()).toBe(false);
    }
  });
});
