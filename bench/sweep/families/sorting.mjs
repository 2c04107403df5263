/** Sorting, selection, searching, histograms and sets. */

import * as nd from 'stridewise';
import { grid } from '../cells.mjs';
import { EVERY_LANE, laneGrid } from '../lanes.mjs';

/** @typedef {import('../lanes.mjs').LaneOp} LaneOp */
/** @typedef {import('../cells.mjs').Job} Job */

// PyTorch sorts a list about ten times slower than NumPy, so the sorts leave it out.

/** @type {LaneOp} */
const SORT = { ours: nd.sort, numpy: 'np.sort(a, AXIS)' };
/** @type {LaneOp} Ours is always stable. */
const ARGSORT = { ours: nd.argsort, numpy: 'a.argsort(AXIS, stable=True)' };

/** @type {Record<string, LaneOp>} A partition leaves the order open, so only shapes are compared. */
const LANE_OPS = {
  sort: SORT,
  argsort: ARGSORT,
  partition: {
    ours: (x, axis) => nd.partition(x, x.shape[axis] >> 1, axis),
    numpy: 'np.partition(a, a.shape[AXIS] // 2, AXIS)',
    tolerance: Infinity,
  },
  argpartition: {
    ours: (x, axis) => nd.argpartition(x, x.shape[axis] >> 1, axis),
    numpy: 'a.argpartition(a.shape[AXIS] // 2, AXIS)',
    tolerance: Infinity,
  },
  topK: { ours: (x, axis) => nd.topK(x, 2, axis), torch: 'a.topk(2, AXIS)', compare: [0] },
  median: { ours: nd.median, numpy: 'np.median(a, AXIS)' },
  quartiles: {
    ours: (x, axis) => nd.quantile(x, [0.25, 0.5, 0.75], axis),
    numpy: 'np.quantile(a, [0.25, 0.5, 0.75], AXIS)',
    tolerance: 1e-4,
  },
};

/** @type {(x: nd.NDArray) => nd.NDArray} */
const ascending = (x) => nd.sort(x);

/** @type {Record<string, (x: nd.NDArray) => nd.NDArray>} */
const ORDERS = {
  ascending,
  descending: (x) => nd.sort(x, { descending: true }),
  'two sorted runs': (x) => nd.sort(x.reshape([2, -1])),
  'few values': (x) => x.multiply(4).floor(),
};

/** @type {Record<string, [nd.DType[], (size: number) => Job]>} */
const LIST_OPS = {
  searchsorted: [
    ['float64', 'int32'],
    (size) => ({
      inputs: {
        a: { shape: [size], range: [0, size], make: ascending },
        b: { shape: [size], range: [0, size] },
      },
      ours: ({ a, b }) => nd.searchsorted(a, b),
      numpy: 'a.searchsorted(b)',
      torch: 'torch.searchsorted(a, b)',
    }),
  ],
  digitize: [
    ['float32'],
    (size) => ({
      inputs: { a: { shape: [11], make: ascending }, b: { shape: [size] } },
      ours: ({ a, b }) => nd.digitize(b, a),
      numpy: 'np.digitize(b, a)',
      torch: 'torch.bucketize(b, a, right=True)',
    }),
  ],
  resample: [
    ['float64'],
    (size) => ({
      inputs: {
        a: { shape: [size], make: ascending },
        b: { shape: [size], make: ascending },
        c: { shape: [size] },
      },
      ours: ({ a, b, c }) => nd.interp(b, a, c),
      numpy: 'np.interp(b, a, c)',
    }),
  ],
  'interp in a table': [
    ['float64'],
    (size) => ({
      inputs: { a: { shape: [33], make: ascending }, b: { shape: [size] }, c: { shape: [33] } },
      ours: ({ a, b, c }) => nd.interp(b, a, c),
      numpy: 'np.interp(b, a, c)',
    }),
  ],
  bincount: [
    ['uint8', 'int64'],
    (size) => ({
      inputs: { a: { shape: [size], range: [0, 200] } },
      ours: ({ a }) => nd.bincount(a),
      numpy: 'np.bincount(a)',
      torch: 'a.bincount()',
    }),
  ],
  'weighted bincount': [
    ['int64'],
    (size) => ({
      inputs: { a: { shape: [size], range: [0, 200] }, b: { shape: [size], dtype: 'float64' } },
      ours: ({ a, b }) => nd.bincount(a, { weights: b }),
      numpy: 'np.bincount(a, b)',
      torch: 'a.bincount(b)',
    }),
  ],
  histogram: [
    ['float32', 'float64'],
    (size) => ({
      inputs: { a: { shape: [size] } },
      ours: ({ a }) => nd.histogram(a, { bins: 50 }).hist,
      numpy: 'np.histogram(a, 50)[0]',
      torch: 'a.histogram(50).hist',
      tolerance: 1e-3,
    }),
  ],
  unique: [
    ['uint8', 'int64', 'float32'],
    (size) => ({
      inputs: { a: { shape: [size] } },
      ours: ({ a }) => nd.unique(a),
      numpy: 'np.unique(a)',
    }),
  ],
  'unique with inverse': [
    ['int64', 'float32'],
    (size) => ({
      inputs: { a: { shape: [size] } },
      ours: ({ a }) => nd.uniqueInverse(a),
      numpy: 'np.unique_inverse(a)',
    }),
  ],
  isin: [
    ['int64', 'float64'],
    (size) => ({
      inputs: { a: { shape: [size], range: [0, size] }, b: { shape: [size], range: [0, size] } },
      ours: ({ a, b }) => nd.isin(a, b),
      numpy: 'np.isin(a, b)',
    }),
  ],
  'isin of 3': [
    ['int32', 'float32'],
    (size) => ({
      inputs: { a: { shape: [size] }, b: { shape: [3] } },
      ours: ({ a, b }) => nd.isin(a, b),
      numpy: 'np.isin(a, b)',
    }),
  ],
  intersect1d: [
    ['int64'],
    (size) => ({
      inputs: { a: { shape: [size], range: [0, size] }, b: { shape: [size], range: [0, size] } },
      ours: ({ a, b }) => nd.intersect1d(a, b),
      numpy: 'np.intersect1d(a, b)',
    }),
  ],
};

export default [
  ...Object.entries(LANE_OPS).flatMap(([name, op]) => [
    ...laneGrid(name, op, { lanes: EVERY_LANE, sizes: [1e3, 1e5] }),
    ...laneGrid(name, op, {
      lanes: ['list'],
      dtypes: ['float32', 'float64'],
      sizes: [30, 1e3, 1e4, 1e6],
    }),
  ]),
  ...Object.entries({ sort: SORT, argsort: ARGSORT }).flatMap(([name, op]) => [
    ...laneGrid(name, op, {
      lanes: ['list', 'columns'],
      dtypes: ['bool', 'uint8', 'int16', 'int32', 'int64', 'float16', 'float64', 'complex64'],
      sizes: [1e5],
    }),
    ...laneGrid(name, op, { lanes: ['rows'], layouts: ['F', 'reversed'], sizes: [1e5] }),
    ...Object.entries(ORDERS).flatMap(([order, make]) =>
      laneGrid(
        `${name} of ${order}`,
        { ...op, input: { make } },
        { lanes: ['list'], dtypes: ['float32', 'float64'], sizes: [1e5] },
      ),
    ),
  ]),
  ...laneGrid('sort', SORT, { lanes: ['list', 'columns'], sizes: [1e6, 1e7] }),
  ...laneGrid('sort', SORT, { lanes: ['list'], sizes: [1e8] }),
  ...Object.entries(LIST_OPS).flatMap(([name, [dtypes, describe]]) =>
    grid(name, { dtypes, sizes: [30, 1e3, 1e5] }, ({ size }) => describe(size)),
  ),
];
