/** Decompositions, solvers and norms. The size is that of the first input. */

import * as nd from 'stridewise';
import { grid, matrix } from '../cells.mjs';

/** @typedef {import('../cells.mjs').Job} Job */

const { linalg } = nd;

/** @type {(n: number) => (size: number) => number[]} */
const batchOf = (n) => (size) => [Math.ceil(size / n ** 2), n, n];

/** @type {Record<string, (size: number) => number[]>} */
const SHAPES = {
  square: (size) => Array(2).fill(matrix(size)[1]),
  'batch of 3×3': batchOf(3),
  'batch of 16×16': batchOf(16),
  tall: (size) => matrix(size, Math.ceil(Math.sqrt(size / 10))),
  wide: (size) => matrix(size, Math.ceil(Math.sqrt(size / 10))).reverse(),
  '5 columns': (size) => matrix(size, 5),
};

/**
 * Hermitian and positive definite, with a determinant that stays in range.
 *
 * @type {(x: any) => nd.NDArray}
 */
const definite = (x) => {
  const n = x.shape.at(-1);
  return x
    .add(nd.conj(x.mT))
    .divide(4 * n)
    .add(nd.eye(n, { dtype: x.dtype }));
};

/** @type {(call: string) => Pick<Job, 'numpy' | 'torch'>} */
const both = (call) => ({ numpy: `np.linalg.${call}`, torch: `torch.linalg.${call}` });

/** @type {Record<string, Omit<Job, 'inputs'>>} */
const OF_SQUARES = {
  solve: { ours: ({ a, b }) => linalg.solve(a, b), ...both('solve(a, b)') },
  inv: { ours: ({ a }) => linalg.inv(a), ...both('inv(a)') },
  det: { ours: ({ a }) => linalg.det(a), ...both('det(a)') },
  cholesky: { ours: ({ a }) => linalg.cholesky(a), ...both('cholesky(a)') },
  eigh: { ours: ({ a }) => linalg.eigh(a), ...both('eigh(a)'), compare: [0] },
  eigvalsh: { ours: ({ a }) => linalg.eigvalsh(a), ...both('eigvalsh(a)') },
};

/** @type {Record<string, Omit<Job, 'inputs'>>} */
const OF_ANY = {
  qr: { ours: ({ a }) => linalg.qr(a), ...both('qr(a)') },
  svd: {
    ours: ({ a }) => linalg.svd(a, { fullMatrices: false }),
    ...both('svd(a, full_matrices=False)'),
    compare: [1],
  },
  svdvals: { ours: ({ a }) => linalg.svdvals(a), ...both('svdvals(a)') },
};

/** @type {Record<string, Omit<Job, 'inputs'>>} */
const RARER = {
  // The order of the eigenvalues is arbitrary.
  'eig, square': { ours: ({ a }) => linalg.eig(a), ...both('eig(a)'), tolerance: Infinity },
  'pinv, tall': { ours: ({ a }) => linalg.pinv(a), ...both('pinv(a)') },
  ...Object.fromEntries(
    ['tall', 'wide', '5 columns'].map((shape) => [
      `lstsq, ${shape}`,
      {
        ours: ({ a, b }) => linalg.lstsq(a, b).x,
        numpy: 'np.linalg.lstsq(a, b)[0]',
        // The method that gives the singular values too, as the others do.
        torch: "torch.linalg.lstsq(a, b, driver='gelsd')[0]",
      },
    ]),
  ),
};

/** @type {(name: string, shapeName: string, job: Omit<Job, 'inputs'>) => import('../cells.mjs').Cell[]} */
function decompositions(name, shapeName, job) {
  /** @type {(point: import('../cells.mjs').Point) => Job} */
  const describe = ({ size, layout, dtype }) => {
    const shape = SHAPES[shapeName](size);
    return {
      inputs: {
        a: { shape, layout, ...(name in OF_SQUARES && { make: definite }) },
        b: { shape: shape.with(-1, 1) },
      },
      work: size * Math.min(...shape.slice(-2)),
      // Libraries differ in the phase of a complex Q's last column.
      tolerance: name === 'qr' && dtype === 'complex64' ? Infinity : 1e-2,
      ...job,
    };
  };
  const op = `${name}, ${shapeName}`;
  const isIterative = /eig|svd/.test(name) && /square|batch/.test(shapeName);
  return [
    ...grid(op, { sizes: [9, 1e3, 3e4, isIterative ? 2e5 : 1e6] }, describe),
    ...grid(op, { dtypes: ['float64', 'complex64'], sizes: [3e4] }, describe),
    ...(shapeName === 'square' ? grid(op, { layouts: ['F'], sizes: [3e4] }, describe) : []),
    ...(op === 'solve, square' ? grid(op, { sizes: [1e7] }, describe) : []),
  ];
}

/** @type {Record<string, [(size: number) => number[], Job['ours'], string, string?]>} */
const PASSES = {
  norm: [matrix, ({ a }) => linalg.norm(a), 'norm(a)'],
  'norm of short rows': [
    (n) => matrix(n, 3),
    ({ a }) => linalg.norm(a, { axis: 1 }),
    'norm(a, axis=1)',
  ],
  'norm of columns': [matrix, ({ a }) => linalg.norm(a, { axis: 0 }), 'norm(a, axis=0)'],
  '1-norm of rows': [matrix, ({ a }) => linalg.norm(a, { axis: 1, ord: 1 }), 'norm(a, 1, axis=1)'],
  cross: [(n) => matrix(n, 3), ({ a, b }) => linalg.cross(a, b), 'cross(a, b)'],
};

export default [
  ...Object.entries(OF_SQUARES).flatMap(([name, job]) =>
    Object.keys(SHAPES)
      .slice(0, 3)
      .flatMap((shape) => decompositions(name, shape, job)),
  ),
  ...Object.entries(OF_ANY).flatMap(([name, job]) =>
    Object.keys(SHAPES).flatMap((shape) => decompositions(name, shape, job)),
  ),
  ...Object.entries(RARER).flatMap(([op, job]) => {
    const [name, shape] = op.split(', ');
    return decompositions(name, shape, job);
  }),
  ...Object.entries(PASSES).flatMap(([name, [shapeOf, ours, call]]) => {
    /** @type {(point: import('../cells.mjs').Point) => Job} */
    const describe = ({ size, layout }) => {
      const input = { shape: shapeOf(size), layout };
      return { inputs: { a: input, b: input }, ours, ...both(call), tolerance: 1e-2 };
    };
    return [
      ...grid(name, { sizes: [1, 1e4, 1e6, 1e7] }, describe),
      ...grid(
        name,
        { dtypes: ['float64', 'complex64'], layouts: ['C', 'F'], sizes: [2e5] },
        describe,
      ),
    ];
  }),
];
