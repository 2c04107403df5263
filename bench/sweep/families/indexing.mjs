/** Reading and writing by index arrays, masks and slices. */

import * as nd from 'stridewise';
import { grid, matrix } from '../cells.mjs';
import { WIDTHS } from '../dtypes.mjs';

/** @typedef {import('../cells.mjs').Job} Job */
/** @typedef {import('../inputs.mjs').InputSpec} InputSpec */

/** @type {(shape: number[], size: number, dtype?: nd.DType) => InputSpec} */
const indices = (shape, size, dtype = 'int64') => ({ shape, dtype, range: [0, size] });

/** @type {(job: Job) => Job} Each side writes to a copy `x` of `a`, again and again. */
const inPlace = (job) => ({
  setup: ({ a }) => a.copy(),
  numpySetup: 'x = a.copy()',
  torchSetup: 'x = a.clone()',
  ...job,
});

/** @type {(shape: number[], layout: string) => Job} */
const takeRows = ([rows = 1, ...rest], layout) => ({
  inputs: { a: { shape: [rows, ...rest], layout }, i: indices([rows], rows) },
  ours: ({ a, i }) => a.get(i),
  numpy: 'a.take(i, 0)',
  torch: 'a.index_select(0, i)',
});

/** @type {Record<string, (size: number, layout: string) => Job>} */
const MOVES = {
  take: (size, layout) => ({
    inputs: { a: { shape: [size], layout }, i: indices([size], size) },
    ours: ({ a, i }) => nd.take(a, i),
    numpy: 'a.take(i)',
    torch: 'a.take(i)',
  }),
  get: (size, layout) => ({ ...takeRows([size], layout), numpy: 'a[i]' }),
  'get rows': (size, layout) => takeRows(matrix(size), layout),
  'get rows of 3': (size, layout) => takeRows(matrix(size, 3), layout),
  'take columns': (size, layout) => ({
    inputs: { a: { shape: matrix(size), layout }, i: indices([matrix(size)[1]], matrix(size)[1]) },
    ours: ({ a, i }) => nd.take(a, i, { axis: 1 }),
    numpy: 'a.take(i, 1)',
    torch: 'a.index_select(1, i)',
  }),
  takeAlongAxis: (size, layout) => ({
    inputs: { a: { shape: matrix(size), layout }, i: indices(matrix(size), matrix(size)[1]) },
    ours: ({ a, i }) => nd.takeAlongAxis(a, i),
    numpy: 'np.take_along_axis(a, i, 1)',
    torch: 'a.gather(1, i)',
  }),
  mask: (size, layout) => ({
    inputs: { a: { shape: [size], layout }, m: { shape: [size], dtype: 'bool' } },
    ours: ({ a, m }) => a.get(m),
    numpy: 'a[m]',
  }),
  set: (size, layout) =>
    inPlace({
      inputs: { a: { shape: [size] }, i: indices([size], size), v: { shape: [size], layout } },
      ours: ({ i, v }, x) => x.set(i, v),
      numpy: 'x.__setitem__(i, v) or x',
    }),
};

/** @type {(size: number, bins: number) => Job} */
const scatterAdd = (size, bins) =>
  inPlace({
    inputs: { a: { shape: [bins] }, i: indices([size], bins), v: { shape: [size] } },
    ours: ({ i, v }, x) => nd.scatter(x, i, v, { op: 'add', out: x }),
    numpy: 'np.add.at(x, i, v) or x',
    torch: 'x.scatter_add_(0, i, v)',
  });

/** @type {(shape: number[]) => Job} */
const segmentSum = ([count = 1, ...rest]) => ({
  inputs: { a: { shape: [count, ...rest] }, i: indices([count], 100) },
  ours: ({ a, i }) => nd.segmentSum(a, i, { numSegments: 100 }),
  numpy: rest.length === 0 ? 'np.bincount(i, a, 100)' : undefined,
  torch: `torch.zeros([${[100, ...rest]}]).index_add_(0, i, a)`,
  tolerance: 1e-3,
});

/** @type {Record<string, (size: number) => Job>} */
const OTHERS = {
  'get by int32': (size) => ({
    ...takeRows([size], 'C'),
    inputs: { a: { shape: [size] }, i: indices([size], size, 'int32') },
  }),
  'look up bytes': (size) => ({
    inputs: { a: { shape: [256] }, i: indices([size], 256, 'uint8') },
    ours: ({ a, i }) => a.get(i),
    numpy: 'a.take(i)',
  }),
  'get by pairs': (size) => ({
    inputs: { a: { shape: [300, 301] }, i: indices([size], 300), j: indices([size], 301) },
    ours: ({ a, i, j }) => a.get(i, j),
    numpy: 'a[i, j]',
    torch: 'a[i, j]',
  }),
  'mask rows': (size) => ({
    inputs: { a: { shape: matrix(size, 3) }, m: { shape: [matrix(size, 3)[0]], dtype: 'bool' } },
    ours: ({ a, m }) => a.get(m),
    numpy: 'a.compress(m, 0)',
  }),
  'set by mask': (size) =>
    inPlace({
      inputs: { a: { shape: [size] }, m: { shape: [size], dtype: 'bool' } },
      ours: ({ m }, x) => x.set(m, 0),
      numpy: 'x.__setitem__(m, 0) or x',
      torch: 'x.masked_fill_(m, 0)',
    }),
  nonzero: (size) => ({
    inputs: { m: { shape: [size], dtype: 'bool' } },
    ours: ({ m }) => nd.nonzero(m),
    numpy: 'm.nonzero()',
  }),
  argwhere: (size) => ({
    inputs: { m: { shape: matrix(size), dtype: 'bool' } },
    ours: ({ m }) => nd.argwhere(m),
    numpy: 'np.argwhere(m)',
    torch: 'm.nonzero()',
  }),
  'scatter add': (size) => scatterAdd(size, size),
  'scatter add to 100': (size) => scatterAdd(size, 100),
  segmentSum: (size) => segmentSum([size]),
  'segmentSum of rows': (size) => segmentSum(matrix(size, 30)),
  oneHot: (size) => ({
    inputs: { i: indices([size / 10], 10) },
    ours: ({ i }) => nd.oneHot(i, 10, { dtype: 'int64' }),
    torch: 'torch.nn.functional.one_hot(i, 10)',
  }),
};

/** @type {Record<string, Omit<Job, 'inputs'>>} These take the same time at any size. */
const BASIC = {
  'get a slice': { ours: ({ a }) => a.get('1:, ::2'), numpy: 'a[1:, ::2]', torch: 'a[1:, ::2]' },
  'get a row': { ours: ({ a }) => a.get(1), numpy: 'a[1]', torch: 'a[1]' },
  'get an element': { ours: ({ a }) => a.get(1, 2), numpy: 'a[1, 2]', torch: 'a[1, 2]' },
  'set an element': { ours: (_, x) => x.set(1, 2, 3), numpy: 'x.__setitem__((1, 2), 3) or x' },
};

export default [
  ...Object.entries(MOVES).flatMap(([op, describe]) =>
    [
      { sizes: [1, 30, 1e3, 1e4, 1e6] },
      { dtypes: WIDTHS, sizes: [1e5] },
      { layouts: [op.includes(' ') ? 'F' : 'stepped'], sizes: [1e5] },
      { sizes: ['get rows', 'mask', 'take'].includes(op) ? [1e7] : [] },
      { dtypes: WIDTHS.slice(0, 1), sizes: ['get rows', 'mask'].includes(op) ? [1e7, 1e8] : [] },
    ].flatMap((axes) => grid(op, axes, ({ size, layout }) => describe(size, layout))),
  ),
  ...Object.entries(OTHERS).flatMap(([op, describe]) =>
    grid(op, { sizes: [30, 1e3, 1e5, 1e6] }, ({ size }) => describe(size)),
  ),
  ...Object.entries(BASIC).flatMap(([op, job]) =>
    grid(op, { sizes: [30] }, ({ size }) =>
      inPlace({ inputs: { a: { shape: matrix(size) } }, ...job }),
    ),
  ),
];
