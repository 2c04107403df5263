// Resizing at the sizes where its loops change, against a plain sum for each pixel.

import * as nd from 'stridewise';
import { doubles, expectSame } from '../support';
import { byPixel, cubic, expectBlend, LENGTHS, random, reader, SUMMED_DTYPES, tent } from './plain';

interface Rule {
  method: 'bilinear' | 'bicubic' | 'area';
  antialias?: boolean;
}
type Taps = [pixel: number, weight: number][];

const { ceil, floor, fround, max, min } = Math;
const { resize } = nd.image;
const RULES: Rule[] = [
  { method: 'bilinear' },
  { method: 'bicubic' },
  { method: 'area' },
  { method: 'bilinear', antialias: true },
  { method: 'bicubic', antialias: true },
];

const range = (begin: number, end: number) =>
  Array.from({ length: end - begin }, (_, i) => begin + i);

function tapsOf(index: number, from: number, to: number, { method, antialias }: Rule): Taps {
  const centre = ((index + 0.5) * from) / to - 0.5;
  const kernel = (offset: number) =>
    method === 'bilinear' ? tent(offset) : cubic(antialias ? -0.5 : -0.75, offset);
  const stretch = antialias ? max(from / to, 1) : 1;
  const near = range(ceil(centre - 2 * stretch), ceil(centre + 2 * stretch));
  const taps: Taps =
    method === 'area'
      ? range(floor((index * from) / to), ceil(((index + 1) * from) / to)).map((at) => [at, 1])
      : near
          .filter((at) => !antialias || (at >= 0 && at < from))
          .map((at) => [min(max(at, 0), from - 1), kernel((at - centre) / stretch)]);
  const total = taps.reduce((sum, [, weight]) => sum + weight, 0);
  return taps.filter(([, weight]) => weight !== 0).map(([at, weight]) => [at, weight / total]);
}

function expectResized(x: nd.NDArray, size: number[], rule: Rule): void {
  const at = reader(x);
  const [rows, columns] = size.map((n, axis) =>
    range(0, n).map((index) => tapsOf(index, x.shape[axis], n, rule)),
  );
  const exact = byPixel([...size, x.shape[2]], (row, column, channel) => {
    let sum = 0;
    for (const down of rows[row]) {
      for (const across of columns[column]) {
        sum += down[1] * across[1] * at(down[0], across[0], channel);
      }
    }
    return sum;
  });
  expectBlend(resize(x, size, rule), exact, `[${x.shape}] to [${size}]`);
}

describe.each(SUMMED_DTYPES)('in %s', (dtype) => {
  describe.each(RULES)('%j', (rule) => {
    const check = (shape: number[], size: number[]) =>
      expectResized(random(dtype, shape), size, rule);

    test('at each width', () => {
      for (const width of LENGTHS) {
        for (const channels of [1, 3]) {
          check([3, width, channels], [2, ceil(0.7 * width)]);
          check([2, ceil(0.6 * width), channels], [3, width]);
        }
      }
    });

    test('at each count of channels and of rows', () => {
      for (const count of range(1, 19)) {
        check([5, 7, count], [3, 9]);
        check([3, 7, count], [5, 4]);
        for (const channels of [1, 2]) {
          check([count, 5, channels], [2 * count + 1, 6]);
          check([2 * count + 1, 5, channels], [count, 6]);
        }
      }
    });

    test('over several tiles', () => {
      check([70, 4, 1], [101, 3]);
      check([5, 3, 3], [600, 2]);
      check([3, 8300, 1], [2, 8200]);
      check([2, 2000, 3], [3, 2800]);
      check([2, 3, 8200], [3, 2]);
    });

    test('where most columns go unread', () => {
      for (const channels of [1, 2, 3, 4, 5, 9]) {
        for (const factor of [3, 5, 7, 17, 40]) {
          check([5, 11 * factor + 1, channels], [2, 11]);
          check([2, 11 * factor, channels], [3, 11]);
        }
      }
      check([2, 12_000, 8], [1, 1100]);
    });
  });
});

test.each(['uint8', 'int16', 'float32', 'float64'] as const)(
  "'nearest' copies pixels of each size in %s",
  (dtype) => {
    for (const channels of [...range(1, 10), 16, 17, 31, 32, 33, 64, 65]) {
      const x = random(dtype, [3, 7, channels]);
      const at = reader(x);
      for (const width of [1, 3, 7, 20]) {
        const column = (index: number) => floor(fround(index * fround(7 / width)));
        const exact = byPixel([6, width, channels], (y, x, c) => at(y >> 1, column(x), c));
        expectSame(resize(x, [6, width], { method: 'nearest' }), exact, `${channels}, ${width}`);
      }
    }
  },
);

test("'nearest' keeps every pixel of an axis that float32 cannot count", () => {
  const x = random('uint8', [1, 2 ** 24 + 3]);
  expect(nd.arrayEqual(resize(x, x.shape, { method: 'nearest' }), x)).toBe(true);
});

test.each(RULES)('%j gives the bytes of its float32 result, rounded half to even', (rule) => {
  const x = random('uint8', [20, 90, 3]);
  for (const size of [
    [10, 45],
    [40, 180],
  ]) {
    const rounded = resize(x, size, { ...rule, dtype: 'float32' }).rint();
    expectSame(resize(x, size, rule), doubles(rounded.astype('uint8')), `[${size}]`);
  }
});

test.each(['float32', 'float64'] as const)('any %s saturates to a byte', (dtype) => {
  const values = [Number.NaN, Infinity, -Infinity, 3e9, -3e9, 70_000, 255.5, -0.6, 2.5, 3.5];
  const bytes = [0, 255, 0, 255, 0, 255, 255, 0, 2, 4];
  for (const repeats of [1, 30]) {
    const x = nd.tile(nd.array([values], { dtype }), [1, repeats]);
    expectSame(resize(x, x.shape, { dtype: 'uint8' }), doubles(nd.tile(bytes, repeats)), dtype);
  }
});

test.each(RULES)('%j to the same size changes nothing, even beside a NaN', (rule) => {
  for (const channels of [1, 3]) {
    const x = random('float32', [9, 21, channels]);
    x.set(4, 10, 0, Number.NaN);
    x.set(0, 0, 0, Infinity);
    expectSame(resize(x, [9, 21], rule), doubles(x), `${channels} channels`);
  }
});

test.each([2048, 2049, 400_000])('a mean of %d pixels keeps its digits', (length) => {
  for (const shape of [
    [1, length],
    [length, 1],
  ]) {
    const mean = resize(nd.full(shape, 0.1, { dtype: 'float32' }), [1, 1], { method: 'area' });
    expect(Math.abs(mean.item() / 0.1 - 1)).toBeLessThan(length > 2048 ? 1e-7 : 5e-5);
  }
});
