/** matmul, dot, einsum, outer and cov. The size is about that of the largest array. */

import * as nd from 'stridewise';
import { grid, matrix } from '../cells.mjs';

/** @typedef {import('../cells.mjs').Job} Job */
/** @typedef {(size: number) => [number[], number[]]} Shapes */

/** @type {(size: number) => number} */
const side = (size) => matrix(size)[1];

/** @type {(n: number) => Shapes} */
const batchOf = (n) => (size) => {
  const shape = [Math.ceil(size / n ** 2), n, n];
  return [shape, shape];
};

/** @type {Record<string, Shapes>} */
const MATMULS = {
  square: (n) => [matrix(n), [side(n), side(n)]],
  'matrix by vector': (n) => [matrix(n), [side(n)]],
  'vector by matrix': (n) => [[side(n)], [side(n), side(n)]],
  'vector by vector': (n) => [[n], [n]],
  'points by 3×3': (n) => [matrix(n, 3), [3, 3]],
  '3×3 by points': (n) => [[3, 3], matrix(n, 3).reverse()],
  'short rows by vector': (n) => [matrix(n, 7), [7]],
  'vector by short rows': (n) => [[matrix(n, 7)[0]], matrix(n, 7)],
  'tall by 50×10': (n) => [matrix(n, 50), [50, 10]],
  '4 rows by square': (n) => [
    [4, side(n)],
    [side(n), side(n)],
  ],
  'deep 5×5': (n) => [matrix(n, 5).reverse(), matrix(n, 5)],
  'depth 2': (n) => [
    [side(n), 2],
    [2, side(n)],
  ],
  'batch of 3×3': batchOf(3),
  'batch of 10×10': batchOf(10),
  'batch of 24×24': batchOf(24),
  'batch of 6×6 by vectors': (n) => [
    [Math.ceil(n / 36), 6, 6],
    [Math.ceil(n / 36), 6, 1],
  ],
};

/** @type {(name: string) => (point: import('../cells.mjs').Point) => Job} */
const matmul =
  (name) =>
  ({ size, layout, dtype }) => {
    const [a, b] = MATMULS[name](size);
    return {
      inputs: { a: { shape: a, layout }, b: { shape: b } },
      ours: ({ a, b }) => nd.matmul(a, b),
      numpy: 'a @ b',
      torch: 'a @ b',
      work: a.reduce((x, y) => x * y) * (b.length > 1 ? Number(b.at(-1)) : 1),
      // A peer's long sums in single precision drift.
      ...(/32|complex64/.test(dtype) && { tolerance: 1e-2 }),
    };
  };

/** @type {Record<string, (size: number) => number[][]>} */
const EINSUMS = {
  'ij,jk->ik': (n) => MATMULS.square(n),
  'ij,ij->i': (n) => [matrix(n, 3), matrix(n, 3)],
  'ij,ij->j': (n) => [matrix(n), matrix(n)],
  'ij,ji->': (n) => [matrix(n), matrix(n).reverse()],
  'bi,bj->bij': (n) => [matrix(n / 5, 5), matrix(n / 5, 5)],
  'bii->b': (n) => [batchOf(4)(n)[0]],
  'bi,ij,bj->b': (n) => [matrix(n, 20), [20, 20], matrix(n, 20)],
  'bqhd,bkhd->bhqk': (n) => Array(2).fill([Math.ceil(n / 6400), 50, 4, 32]),
};

/** @type {Record<string, [Shapes, Job['ours'], string, string]>} */
const OTHERS = {
  outer: [
    (n) => [[side(n)], [side(n)]],
    ({ a, b }) => nd.outer(a, b),
    'np.outer(a, b)',
    'a.outer(b)',
  ],
  kron: [(n) => [matrix(n / 9), [3, 3]], ({ a, b }) => nd.kron(a, b), 'np.kron(a, b)', 'a.kron(b)'],
  vdot: [(n) => [[n], [n]], ({ a, b }) => nd.vdot(a, b), 'np.vdot(a, b)', 'a.vdot(b)'],
  vecdot: [
    (n) => [matrix(n, 20), matrix(n, 20)],
    ({ a, b }) => nd.vecdot(a, b),
    'np.vecdot(a, b)',
    'torch.linalg.vecdot(a, b)',
  ],
  'tensordot of a middle axis': [
    (n) => [
      [Math.ceil(n / 600), 20, 30],
      [20, 8],
    ],
    ({ a, b }) => nd.tensordot(a, b, { axes: [1, 0] }),
    'np.tensordot(a, b, (1, 0))',
    'torch.tensordot(a, b, ([1], [0]))',
  ],
  'Gram matrix': [(n) => [matrix(n, 100), []], ({ a }) => a.T.matmul(a), 'a.T @ a', 'a.T @ a'],
  'cov of 8 columns': [
    (n) => [matrix(n + 16, 8), []],
    ({ a }) => nd.cov(a, { rowvar: false, dtype: a.dtype }),
    'np.cov(a, rowvar=False, dtype=a.dtype)',
    'a.T.cov()',
  ],
  'corrcoef of rows': [
    (n) => [matrix(n + 16), []],
    ({ a }) => nd.corrcoef(a, { dtype: a.dtype }),
    'np.corrcoef(a, dtype=a.dtype)',
    'a.corrcoef()',
  ],
};

const COMMON = ['square', 'matrix by vector', 'vector by matrix', 'vector by vector'];

export default [
  ...Object.keys(MATMULS).flatMap((name) => [
    ...grid(name, { sizes: [1, 100, 1e4, 1e6] }, matmul(name)),
    ...grid(name, { dtypes: ['float64', 'complex64', 'int32'], sizes: [1e3, 2e5] }, matmul(name)),
    ...grid(name, { layouts: ['F', 'stepped'], sizes: [2e5] }, matmul(name)),
  ]),
  ...COMMON.flatMap((name) =>
    grid(
      name,
      { dtypes: ['bool', 'int8', 'int64', 'float16', 'bfloat16', 'complex128'], sizes: [5e4] },
      matmul(name),
    ),
  ),
  ...grid('square', { sizes: [1e7] }, matmul('square')),
  ...['matrix by vector', 'points by 3×3', 'deep 5×5'].flatMap((name) =>
    grid(name, { sizes: [1e7, 1e8] }, matmul(name)),
  ),
  ...Object.entries(EINSUMS).flatMap(([subscripts, shapes]) =>
    grid(`einsum ${subscripts}`, { sizes: [10, 1e4, 1e6] }, ({ size }) => {
      const inputs = Object.fromEntries(shapes(size).map((shape, i) => ['abc'[i], { shape }]));
      const call = `einsum('${subscripts}', ${Object.keys(inputs)}`;
      return {
        inputs,
        ours: (arrays) => nd.einsum(subscripts, ...Object.values(arrays)),
        numpy: `np.${call}, optimize=${size > 1e5 ? 'True' : 'False'})`,
        torch: `torch.${call})`,
        tolerance: 1e-2,
      };
    }),
  ),
  ...Object.entries(OTHERS).flatMap(([name, [shapes, ours, numpy, torch]]) =>
    grid(name, { dtypes: ['float32', 'complex128'], sizes: [10, 1e4, 1e6] }, ({ size }) => {
      const [a, b] = shapes(size);
      return { inputs: { a: { shape: a }, b: { shape: b } }, ours, numpy, torch, tolerance: 1e-2 };
    }),
  ),
];
