/** roll, tile and the diagonals. */

import * as nd from 'stridewise';
import { grid, matrix } from '../cells.mjs';
import { WIDTHS } from '../dtypes.mjs';

/** @typedef {import('../cells.mjs').Job} Job */

/**
 * Each op's input shape for a size, and its three spellings.
 *
 * @type {Record<string, [(size: number) => number[], Job['ours'], string, string?]>}
 */
const OPS = {
  'roll flat': [matrix, ({ a }) => nd.roll(a, 1), 'np.roll(a, 1)', 'a.roll(1)'],
  'roll rows': [matrix, ({ a }) => nd.roll(a, 3, { axis: 1 }), 'np.roll(a, 3, 1)', 'a.roll(3, 1)'],
  'roll short rows': [
    (n) => matrix(n, 3),
    ({ a }) => nd.roll(a, 1, { axis: 1 }),
    'np.roll(a, 1, 1)',
    'a.roll(1, 1)',
  ],
  'roll both axes': [
    matrix,
    ({ a }) => nd.roll(a, [5, -7], { axis: [0, 1] }),
    'np.roll(a, (5, -7), (0, 1))',
    'a.roll((5, -7), (0, 1))',
  ],
  'tile block': [
    (n) => matrix(n / 6),
    ({ a }) => nd.tile(a, [2, 3]),
    'np.tile(a, (2, 3))',
    'a.tile((2, 3))',
  ],
  'tile short rows': [
    (n) => matrix(n / 5, 3),
    ({ a }) => nd.tile(a, [1, 5]),
    'np.tile(a, (1, 5))',
    'a.tile((1, 5))',
  ],
  matrixDiagPart: [
    (n) => [Math.ceil(n / 49), 7, 7],
    ({ a }) => nd.matrixDiagPart(a),
    'a.diagonal(0, 1, 2).copy()',
    'a.diagonal(0, 1, 2).contiguous()',
  ],
  matrixDiag: [
    (n) => matrix(n / 7, 7),
    ({ a }) => nd.matrixDiag(a),
    'a[..., None] * np.eye(7, dtype=a.dtype)',
    'torch.diag_embed(a)',
  ],
  matrixBandPart: [matrix, ({ a }) => nd.matrixBandPart(a, -1, 0), 'np.tril(a)', 'a.tril()'],
  'triu of a batch': [
    (n) => [Math.ceil(n / 49), 7, 7],
    ({ a }) => nd.triu(a),
    'np.triu(a)',
    'a.triu()',
  ],
};

export default Object.entries(OPS).flatMap(([op, [shapeOf, ours, numpy, torch]]) => {
  /** @type {(point: import('../cells.mjs').Point) => Job} */
  const describe = ({ size, layout }) => ({
    inputs: { a: { shape: shapeOf(size), layout } },
    ours,
    // Our results are C-ordered, so the peers' must be.
    numpy: layout === 'F' ? `np.ascontiguousarray(${numpy})` : numpy,
    torch: layout === 'F' ? `${torch}.contiguous()` : torch,
  });
  return [
    ...grid(op, { sizes: [1, 1e3, 1e4, 1e5, 1e6] }, describe),
    ...grid(op, { dtypes: WIDTHS, sizes: [1e5] }, describe),
    ...grid(
      op,
      { dtypes: ['uint8', 'float32'], layouts: ['F', 'stepped', 'reversed'], sizes: [1e5] },
      describe,
    ),
    ...grid(op, { sizes: ['roll flat', 'tile block'].includes(op) ? [1e7, 1e8] : [] }, describe),
  ];
});
