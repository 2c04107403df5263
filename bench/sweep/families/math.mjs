/** Functions of one array, and the incomplete gamma functions. */

import * as nd from 'stridewise';
import { grid, matrix } from '../cells.mjs';
import { COMPLEX, FLOATS } from '../dtypes.mjs';

/** @typedef {import('stridewise').DType[]} DTypes */

/** @type {DTypes} */
const WIDE = ['float32', 'float64'];
const INEXACT = [...FLOATS, ...COMPLEX];
/** @type {DTypes} */
const NUMBERS = ['int8', 'int32', 'int64', ...INEXACT];
/** @type {[number, number]} */
const POSITIVE = [1, 50];

/**
 * Each op's dtypes, its range, and its NumPy and PyTorch functions where their names differ.
 *
 * @type {Record<string, { dtypes?: DTypes, range?: [number, number], numpy?: string, torch?: string }>}
 */
const OPS = {
  abs: { dtypes: NUMBERS },
  negative: { dtypes: NUMBERS },
  sign: { dtypes: NUMBERS, torch: 'torch.sgn' },
  square: { dtypes: NUMBERS },
  conj: { dtypes: COMPLEX, torch: 'torch.conj_physical' },
  angle: { dtypes: COMPLEX },
  reciprocal: { dtypes: INEXACT, range: POSITIVE },
  sqrt: { dtypes: [...INEXACT, 'int32'], range: POSITIVE },
  cbrt: { torch: '' },
  exp: { dtypes: INEXACT },
  exp2: {},
  expm1: {},
  log: { dtypes: INEXACT, range: POSITIVE },
  log2: { range: POSITIVE },
  log10: { range: POSITIVE },
  log1p: { range: POSITIVE },
  sin: { dtypes: INEXACT, range: [-5, 5] },
  cos: { range: [-1e6, 1e6] },
  tan: {},
  arcsin: {},
  arccos: {},
  arctan: {},
  sinh: {},
  cosh: {},
  tanh: { dtypes: INEXACT },
  arcsinh: {},
  arccosh: { range: POSITIVE },
  arctanh: {},
  erf: { range: [-3, 3], numpy: 'scipy.special.erf' },
  erfc: { range: [-3, 3], numpy: 'scipy.special.erfc' },
  lgamma: { range: POSITIVE, numpy: 'scipy.special.gammaln' },
  sigmoid: { dtypes: FLOATS, numpy: 'scipy.special.expit' },
  relu: { dtypes: FLOATS, numpy: '' },
  gelu: { numpy: '', torch: 'torch.nn.functional.gelu' },
  softplus: { numpy: '', torch: 'torch.nn.functional.softplus' },
  floor: { dtypes: FLOATS },
  round: { dtypes: FLOATS },
  deg2rad: {},
  isnan: { dtypes: NUMBERS },
  isfinite: { dtypes: INEXACT },
  signbit: { dtypes: FLOATS },
  nanToNum: { dtypes: INEXACT, numpy: 'np.nan_to_num', torch: 'torch.nan_to_num' },
  invert: { dtypes: ['bool', 'uint8', 'int64'], torch: 'torch.bitwise_not' },
  logicalNot: { dtypes: ['bool', 'float32'], numpy: 'np.logical_not', torch: 'torch.logical_not' },
};

const unary = Object.entries(OPS).flatMap(([op, row]) => {
  const { dtypes = WIDE, range, numpy = `np.${op}`, torch = `torch.${op}` } = row;
  const apply = Reflect.get(nd, op);
  /** @type {(point: import('../cells.mjs').Point) => import('../cells.mjs').Job} */
  const describe = ({ size, layout }) => ({
    inputs: { a: { shape: matrix(size), layout, ...(range && { range }) } },
    ours: ({ a }) => apply(a),
    numpy: numpy && `${numpy}(a)`,
    torch: torch && `${torch}(a)`,
  });
  const isModel = op === 'exp' || op === 'abs';
  return [
    ...grid(op, { dtypes, sizes: [1e5] }, describe),
    ...grid(
      op,
      { dtypes: dtypes.includes('float32') ? ['float32'] : [], sizes: [1, 1e3] },
      describe,
    ),
    ...grid(op, { sizes: isModel ? [1e4, 1e6, 1e7] : [] }, describe),
    ...grid(op, { dtypes: ['int8'], sizes: op === 'abs' ? [1e7, 1e8] : [] }, describe),
    ...grid(
      op,
      { layouts: ['stepped', 'reversed', 'offset'], sizes: isModel ? [1e5] : [] },
      describe,
    ),
  ];
});

/** @type {Record<string, [number, number]>} */
const GAMMA_RANGES = { small: [0, 2], medium: [1, 30], large: [200, 300] };

const incompleteGamma = grid(
  'igamma',
  { dtypes: WIDE, layouts: Object.keys(GAMMA_RANGES), sizes: [1e4] },
  ({ size, layout }) => {
    const input = { shape: [size], range: GAMMA_RANGES[layout] ?? POSITIVE };
    return {
      inputs: { a: input, x: input },
      ours: ({ a, x }) => nd.igamma(a, x),
      numpy: 'scipy.special.gammainc(a, x)',
      torch: 'torch.igamma(a, x)',
    };
  },
);

export default [...unary, ...incompleteGamma];
