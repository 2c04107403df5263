/** Fourier transforms. The NumPy side is SciPy's, which keeps single precision and is faster. */

import * as nd from 'stridewise';
import { grid, matrix } from '../cells.mjs';

/** @typedef {import('../cells.mjs').Job} Job */
/** @typedef {'fft' | 'rfft' | 'irfft'} Kind */

/** @type {(least: number) => number} */
function primeFrom(least) {
  for (let divisor = 2; divisor ** 2 <= least; divisor++) {
    if (least % divisor === 0) return primeFrom(least + 1);
  }
  return least;
}

/** @type {(size: number) => number} */
const powerOfTwo = (size) => 2 ** Math.round(Math.log2(size));

/** @type {(kind: Kind, shape: number[], axis: number, layout: string) => Job} */
function transform(kind, shape, axis, layout) {
  const n = shape[axis];
  return {
    inputs: { a: { shape: kind === 'irfft' ? shape.with(axis, (n >> 1) + 1) : shape, layout } },
    ours: ({ a }) => nd.fft[kind](a, { n, axis }),
    numpy: `scipy.fft.${kind}(a, ${n}, ${axis})`,
    torch: `torch.fft.${kind}(a, ${n}, ${axis})`,
  };
}

/** @type {Record<string, (size: number) => [shape: number[], axis: number]>} */
const SIGNALS = {
  'one, a power of 2': (size) => [[powerOfTwo(size)], 0],
  'one, a power of 10': (size) => [[size], 0],
  'one, prime': (size) => [[primeFrom(size)], 0],
  ...Object.fromEntries(
    [4, 16, 64, 97, 441, 1024, 8192].map((length) => [
      `rows of ${length}`,
      (size) => [matrix(size, length), 1],
    ]),
  ),
  columns: (size) => [[powerOfTwo(Math.sqrt(size)), matrix(size)[1]], 0],
  '3 channels': (size) => [[powerOfTwo(size / 3 + 1), 3], 0],
};

/** @type {Record<Kind, nd.DType[]>} */
const DTYPES = {
  fft: ['complex64', 'complex128'],
  rfft: ['float32', 'float64'],
  irfft: ['complex64'],
};

/** @type {Record<string, [nd.DType, 'fftn' | 'rfftn', (size: number) => number[]]>} */
const GRIDS = {
  'fftn of a square': ['complex64', 'fftn', (n) => Array(2).fill(powerOfTwo(Math.sqrt(n)))],
  'fftn of an odd image': ['float64', 'fftn', matrix],
  'rfftn of a cube': ['float32', 'rfftn', (n) => Array(3).fill(Math.round(Math.cbrt(n)))],
};

export default [
  .../** @type {Kind[]} */ (Object.keys(DTYPES)).flatMap((kind) =>
    Object.entries(SIGNALS).flatMap(([name, signals]) => {
      const [op, dtypes] = [`${kind}, ${name}`, DTYPES[kind]];
      /** @type {(point: import('../cells.mjs').Point) => Job} */
      const describe = ({ size, layout }) => transform(kind, ...signals(size), layout);
      const single = dtypes.slice(0, 1);
      const isLone = name.startsWith('one');
      const large = /power of 2|1024/.test(name) && kind === 'rfft' ? [1e7, 1e8] : [];
      return [
        ...grid(op, { dtypes, sizes: [1e4, 1e6] }, describe),
        ...grid(op, { dtypes: single, sizes: isLone ? [2, 100, 1e3, 1e5] : [] }, describe),
        ...grid(op, { dtypes: single, sizes: large }, describe),
        ...(/power of 2|rows of 64/.test(name)
          ? grid(op, { dtypes: single, layouts: ['stepped'], sizes: [1e5] }, describe)
          : []),
      ];
    }),
  ),
  ...Object.entries(GRIDS).flatMap(([op, [dtype, kind, shapeOf]]) =>
    grid(op, { dtypes: [dtype], sizes: [100, 1e4, 1e6] }, ({ size }) => ({
      inputs: { a: { shape: shapeOf(size) } },
      ours: ({ a }) => nd.fft[kind](a),
      numpy: `scipy.fft.${kind}(a)`,
      torch: `torch.fft.${kind}(a)`,
    })),
  ),
];
