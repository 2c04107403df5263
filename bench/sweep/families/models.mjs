/** softmax, standardize, cdist and quantisation. */

import * as nd from 'stridewise';
import { grid, matrix } from '../cells.mjs';
import { EVERY_LANE, laneGrid } from '../lanes.mjs';

/** @type {Record<string, import('../lanes.mjs').LaneOp>} */
const LANE_OPS = {
  softmax: { ours: nd.softmax, torch: 'a.softmax(AXIS)' },
  logSoftmax: { ours: nd.logSoftmax, torch: 'a.log_softmax(AXIS)' },
  logsumexp: { ours: nd.logsumexp, torch: 'a.logsumexp(AXIS)' },
  standardize: {
    ours: nd.standardize,
    numpy: '(a - a.mean(AXIS, keepdims=True)) / a.std(AXIS, keepdims=True)',
    torch:
      'torch.nn.functional.layer_norm(a.movedim(AXIS, -1), [a.shape[AXIS]], eps=0).movedim(-1, AXIS)',
    tolerance: 0.02,
  },
};

/** @type {Record<string, (pairs: number) => [number, number]>} The points on each side. */
const PAIRINGS = {
  'all pairs': matrix,
  'one query': (pairs) => [1, pairs],
  '9 centres': (pairs) => matrix(pairs, 9),
};

/** @type {['euclidean' | 'cityblock' | 'cosine', string][]} SciPy's name is ours. */
const METRICS = [
  ['euclidean', 'torch.cdist(a, b)'],
  ['cityblock', 'torch.cdist(a, b, 1)'],
  ['cosine', '1 - torch.nn.functional.normalize(a) @ torch.nn.functional.normalize(b).T'],
];

/** The size of a cell is its pairs times their coordinates. */
const distances = METRICS.flatMap(([metric, torch]) =>
  Object.entries(PAIRINGS).flatMap(([pairing, pointsOf]) =>
    [3, 40, 384].flatMap((coordinates) =>
      grid(
        `cdist ${metric}, ${pairing} in ${coordinates}`,
        {
          dtypes: metric === 'euclidean' ? ['float32', 'float64'] : ['float32'],
          sizes: pairing === 'all pairs' && coordinates > 3 ? [1e4, 1e6, 1e7, 1e8] : [1e4, 1e6],
        },
        ({ size }) => {
          const [m, n] = pointsOf(Math.round(size / coordinates));
          return {
            inputs: { a: { shape: [m, coordinates] }, b: { shape: [n, coordinates] } },
            ours: ({ a, b }) => nd.cdist(a, b, { metric }),
            numpy: `cdist(a, b, "${metric}")`,
            numpySetup: 'from scipy.spatial.distance import cdist',
            torch,
            tolerance: 1e-3,
          };
        },
      ),
    ),
  ),
);

const SIZES = [1, 1e3, 1e5, 1e6, 1e7];

export default [
  ...Object.entries(LANE_OPS).flatMap(([name, op]) => [
    ...laneGrid(name, op, { lanes: EVERY_LANE, sizes: [1e3, 1e5, 1e6] }),
    ...laneGrid(name, op, {
      lanes: ['rows', 'columns'],
      dtypes: ['bfloat16', 'float64'],
      sizes: [1e5],
    }),
    ...laneGrid(name, op, { lanes: ['rows'], layouts: ['F', 'stepped'], sizes: [1e5] }),
  ]),
  ...laneGrid(
    'softmax',
    { ours: nd.softmax, torch: 'a.softmax(AXIS)' },
    { lanes: ['rows', 'columns', 'channels'], sizes: [1e7] },
  ),
  ...distances,
  ...grid('quantize', { sizes: SIZES }, ({ size }) => ({
    inputs: { a: { shape: [size] } },
    ours: ({ a }) => nd.quantize(a, { scale: 1 / 64, zeroPoint: 128 }),
    numpy: '(np.rint(a * 64) + 128).clip(0, 255).astype(np.uint8)',
    torch: 'torch.quantize_per_tensor(a, 1 / 64, 128, torch.quint8).int_repr()',
  })),
  ...grid('dequantize', { dtypes: ['uint8'], sizes: SIZES }, ({ size }) => ({
    inputs: { a: { shape: [size] } },
    ours: ({ a }) => nd.dequantize(a, { scale: 1 / 64, zeroPoint: 128 }),
    numpy: '(a.astype(np.float32) - 128) / 64',
    torchSetup: 'q = torch.quantize_per_tensor((a.float() - 128) / 64, 1 / 64, 128, torch.quint8)',
    torch: 'q.dequantize()',
  })),
  ...grid('quantize by row', { sizes: [1e3, 1e6] }, ({ size }) => ({
    inputs: {
      a: { shape: matrix(size) },
      scale: { shape: [matrix(size)[0]], range: [0.01, 0.02] },
    },
    ours: ({ a, scale }) => nd.quantize(a, { scale, axis: 0, dtype: 'int8' }),
    numpy: 'np.rint(a / scale[:, None]).clip(-128, 127).astype(np.int8)',
  })),
];
