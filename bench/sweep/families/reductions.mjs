/** Reductions and running totals. */

import * as nd from 'stridewise';
import { COMPLEX } from '../dtypes.mjs';
import { EVERY_LANE, laneGrid, MAIN_LANES } from '../lanes.mjs';

/** @typedef {import('../lanes.mjs').LaneOp} LaneOp */

/** @type {nd.DType[]} */
const REAL = ['uint8', 'int32', 'int64', 'float16', 'float64'];
/** @type {nd.DType[]} */
const NUMBERS = [...REAL, ...COMPLEX];

/** The peers add and multiply in the input's own precision, so they drift on long lanes. */
const LOOSE = { tolerance: 0.05 };

/** @type {(x: nd.NDArray) => nd.NDArray} Factors whose product stays in range; odd if integers. */
const nearOne = (x) =>
  x.dtype.includes('int') ? x.bitwiseOr(1) : x.divide(8192).exp().astype(x.dtype);

/** @type {(name: string, torch?: string) => LaneOp} */
const method = (name, torch = name) => ({
  ours: (x, axis) => x[name](axis),
  numpy: `a.${name}(AXIS)`,
  torch: `a.${torch}(AXIS)`,
});

const SUM = { ...method('sum'), ...LOOSE };

/** @type {Record<string, [LaneOp, nd.DType[]]>} Each op, and its dtypes beside float32. */
const MAIN = {
  sum: [SUM, ['bool', ...NUMBERS]],
  prod: [
    { ...method('prod'), input: { make: nearOne }, ...LOOSE },
    ['int32', 'int64', 'float64', ...COMPLEX],
  ],
  max: [method('max', 'amax'), REAL],
  argmax: [method('argmax'), REAL],
  var: [
    { ...method('var'), torch: 'a.var(AXIS, correction=0)', ...LOOSE },
    ['float64', ...COMPLEX],
  ],
  cumsum: [
    { ...method('cumsum'), ...LOOSE },
    ['bool', 'uint8', 'int32', 'int64', 'float64', ...COMPLEX],
  ],
};

/** @type {Record<string, [LaneOp, nd.DType[]]>} */
const OTHERS = {
  mean: [{ ...method('mean'), ...LOOSE }, ['float32']],
  'mean of integers': [{ ours: nd.mean, numpy: 'a.mean(AXIS)' }, ['uint8', 'int64']],
  nansum: [{ ours: nd.nansum, numpy: 'np.nansum(a, AXIS)', ...LOOSE }, ['float32', 'complex64']],
  nanmean: [
    { ours: nd.nanmean, numpy: 'np.nanmean(a, AXIS)', torch: 'a.nanmean(AXIS)', ...LOOSE },
    ['float32'],
  ],
  nanmax: [{ ours: nd.nanmax, numpy: 'np.nanmax(a, AXIS)' }, ['float32', 'float64']],
  nanvar: [{ ours: nd.nanvar, numpy: 'np.nanvar(a, AXIS)', ...LOOSE }, ['float32', 'complex64']],
  'complex max': [{ ours: nd.max, numpy: 'a.max(AXIS)' }, ['complex64']],
  countNonzero: [
    { ours: nd.countNonzero, numpy: 'np.count_nonzero(a, AXIS)', torch: 'a.count_nonzero(AXIS)' },
    ['bool', 'float32'],
  ],
  'any of none': [{ ...method('any'), input: { range: [0, 1] } }, ['bool', 'int32']],
  'any of many': [method('any'), ['bool']],
  'first true': [{ ours: nd.argmax, numpy: 'a.argmax(AXIS)' }, ['bool']],
  cumprod: [
    { ...method('cumprod'), input: { make: nearOne }, ...LOOSE },
    ['float32', 'float64', 'int64'],
  ],
  diff: [
    {
      ours: (x, axis) => nd.diff(x, { axis }),
      numpy: 'np.diff(a, axis=AXIS)',
      torch: 'a.diff(dim=AXIS)',
    },
    ['float32'],
  ],
};

export default [
  ...Object.entries(MAIN).flatMap(([name, [op, dtypes]]) => [
    ...laneGrid(name, op, { lanes: ['list'], sizes: [1, 30, 1e4, 1e7] }),
    ...laneGrid(name, op, { lanes: EVERY_LANE, sizes: [1e3, 1e5, 1e6] }),
    ...laneGrid(name, op, { lanes: MAIN_LANES, dtypes, sizes: [1e5] }),
    ...laneGrid(name, op, {
      lanes: ['rows', 'columns'],
      layouts: ['F', 'stepped', 'reversed'],
      sizes: [1e5],
    }),
    ...laneGrid(name, op, { lanes: ['columns'], sizes: [1e7] }),
  ]),
  ...Object.entries(OTHERS).flatMap(([name, [op, dtypes]]) =>
    laneGrid(name, op, { lanes: MAIN_LANES, dtypes, sizes: [100, 1e5] }),
  ),
  ...laneGrid('sum', SUM, { lanes: ['list', 'columns'], sizes: [1e8] }),
  ...laneGrid('max', method('max', 'amax'), {
    lanes: ['list'],
    dtypes: ['uint8'],
    sizes: [1e7, 1e8],
  }),
];
