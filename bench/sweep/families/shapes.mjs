/** Copies between layouts, the ops that join, pad and repeat, and views. */

import * as nd from 'stridewise';
import { grid, matrix } from '../cells.mjs';
import { WIDTHS } from '../dtypes.mjs';

/** @typedef {import('../cells.mjs').Job} Job */
/** @typedef {Record<string, [(size: number) => number[], Job['ours'], string, string?]>} Table */

/** @type {(columns: number) => (size: number) => number[]} */
const rowsOf = (columns) => (size) => matrix(size, columns);
/** @type {(size: number) => number[]} */
const cube = (size) => Array(3).fill(Math.round(Math.cbrt(size)));
/** @type {(size: number) => number[]} */
const line = (size) => [size];

/** @type {Table} Each op's input shape for a size, and its three spellings. */
const COPIES = {
  copy: [matrix, ({ a }) => a.copy(), 'a.copy()', 'a.clone(memory_format=torch.contiguous_format)'],
  'split 3 channels': [rowsOf(3), ({ a }) => a.T.copy(), 'a.T.copy()', 'a.T.contiguous()'],
  'split 7 channels': [rowsOf(7), ({ a }) => a.T.copy(), 'a.T.copy()', 'a.T.contiguous()'],
  'join 7 channels': [
    (n) => rowsOf(7)(n).reverse(),
    ({ a }) => a.T.copy(),
    'a.T.copy()',
    'a.T.contiguous()',
  ],
  'reverse 3 axes': [cube, ({ a }) => a.T.copy(), 'a.T.copy()', 'a.permute(2, 1, 0).contiguous()'],
  'transpose 3 by 3': [
    (n) => [Math.ceil(n / 9), 3, 3],
    ({ a }) => a.mT.copy(),
    'a.mT.copy()',
    'a.mT.contiguous()',
  ],
  'flip 3 channels': [rowsOf(3), ({ a }) => nd.fliplr(a).copy(), 'a[:, ::-1].copy()', 'a.flip(1)'],
  'one of 3 channels': [
    rowsOf(3),
    ({ a }) => a.get(':, 1').copy(),
    'a[:, 1].copy()',
    'a[:, 1].clone()',
  ],
  concatenate: [
    matrix,
    ({ a }) => nd.concatenate([a, a]),
    'np.concatenate([a, a])',
    'torch.cat([a, a])',
  ],
  'concatenate short rows': [
    rowsOf(3),
    ({ a }) => nd.hstack([a, a]),
    'np.concatenate([a, a], 1)',
    'torch.cat([a, a], 1)',
  ],
  'stack as channels': [
    line,
    ({ a }) => nd.stack([a, a, a], { axis: 1 }),
    'np.stack([a, a, a], 1)',
    'torch.stack([a, a, a], 1)',
  ],
  pad: [
    matrix,
    ({ a }) => nd.pad(a, 2),
    'np.pad(a, 2)',
    'torch.nn.functional.pad(a, (2, 2, 2, 2))',
  ],
  'pad reflect': [matrix, ({ a }) => nd.pad(a, 2, { mode: 'reflect' }), 'np.pad(a, 2, "reflect")'],
  repeat: [line, ({ a }) => nd.repeat(a, 3), 'a.repeat(3)', 'a.repeat_interleave(3)'],
  'repeat rows': [
    matrix,
    ({ a }) => nd.repeat(a, 2, { axis: 0 }),
    'a.repeat(2, 0)',
    'a.repeat_interleave(2, 0)',
  ],
  delete: [matrix, ({ a }) => nd.delete(a, 1, { axis: 1 }), 'np.delete(a, 1, 1)'],
  insert: [matrix, ({ a }) => nd.insert(a, 1, 0, { axis: 1 }), 'np.insert(a, 1, 0, 1)'],
};

/** @type {Table} */
const VIEWS = {
  reshape: [matrix, ({ a }) => a.reshape([-1]), 'a.reshape(-1)', 'a.reshape(-1)'],
  transpose: [
    cube,
    ({ a }) => a.transpose([2, 0, 1]),
    'a.transpose(2, 0, 1)',
    'a.permute(2, 0, 1)',
  ],
  expandDims: [matrix, ({ a }) => nd.expandDims(a, 0), 'np.expand_dims(a, 0)', 'a.unsqueeze(0)'],
  flip: [matrix, ({ a }) => nd.flip(a), 'np.flip(a)'],
  split: [rowsOf(4), ({ a }) => nd.hsplit(a, 4), 'np.hsplit(a, 4)', 'a.hsplit(4)'],
  diagonal: [matrix, ({ a }) => nd.diagonal(a), 'a.diagonal()', 'a.diagonal()'],
};

/** @type {(row: Table[string]) => (point: import('../cells.mjs').Point) => Job} */
const describe =
  ([shapeOf, ours, numpy, torch]) =>
  ({ size, layout }) => ({ inputs: { a: { shape: shapeOf(size), layout } }, ours, numpy, torch });

export default [
  ...Object.entries(COPIES).flatMap(([op, row]) => [
    ...grid(op, { sizes: [10, 1e3, 1e6] }, describe(row)),
    ...grid(op, { dtypes: WIDTHS, sizes: [1e5] }, describe(row)),
    ...(op === 'copy'
      ? [
          ...grid(
            op,
            {
              dtypes: WIDTHS,
              layouts: ['F', 'reversed', 'stepped', 'offset'],
              sizes: [1e3, 1e5, 1e6],
            },
            describe(row),
          ),
          ...grid(op, { dtypes: ['uint8'], layouts: ['C', 'F'], sizes: [1e7, 1e8] }, describe(row)),
        ]
      : []),
  ]),
  ...Object.entries(VIEWS).flatMap(([op, row]) => grid(op, { sizes: [1e3] }, describe(row))),
];
