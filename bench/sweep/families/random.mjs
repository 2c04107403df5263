/** Random numbers. PyTorch has another stream, so only the shapes are compared. */

import * as nd from 'stridewise';
import { grid, matrix } from '../cells.mjs';

/** @typedef {(rng: any, n: number, dtype: nd.DType, a: any) => unknown} Draw */

/**
 * The dtypes and the three spellings. In Python `n` is the size, `d` the dtype, and `a` holds `n`
 * numbers from 1 to 20.
 *
 * @type {Record<string, [nd.DType[], Draw, string, string?]>}
 */
const DRAWS = {
  random: [
    ['float32', 'float64'],
    (rng, n, dtype) => rng.random(n, { dtype }),
    'random(n, d)',
    'torch.rand(n, dtype=d)',
  ],
  standardNormal: [
    ['float32', 'float64'],
    (rng, n, dtype) => rng.standardNormal(n, { dtype }),
    'standard_normal(n, d)',
    'torch.randn(n, dtype=d)',
  ],
  'integers below 100': [
    ['uint8', 'int16', 'int32', 'int64'],
    (rng, n, dtype) => rng.integers(0, 100, n, { dtype }),
    'integers(0, 100, n, d)',
    'torch.randint(100, (n,), dtype=d)',
  ],
  'integers below 1e18': [
    ['int64'],
    (rng, n) => rng.integers(0, 10n ** 18n, n),
    'integers(0, 10**18, n)',
    'torch.randint(10**18, (n,))',
  ],
  'coin flips': [
    ['bool'],
    (rng, n, dtype) => rng.integers(0, 2, n, { dtype }),
    'integers(0, 2, n, d)',
    'torch.randint(2, (n,), dtype=d)',
  ],
  uniform: [['float64'], (rng, n) => rng.uniform(-1, 1, n), 'uniform(-1, 1, n)'],
  normal: [['float64'], (rng, n) => rng.normal(5, 2, n), 'normal(5, 2, n)'],
  exponential: [['float64'], (rng, n) => rng.exponential(2, n), 'exponential(2, n)'],
  gamma: [['float64'], (rng, n) => rng.gamma(2.5, 1, n), 'gamma(2.5, 1, n)'],
  beta: [['float64'], (rng, n) => rng.beta(0.5, 0.5, n), 'beta(0.5, 0.5, n)'],
  binomial: [['int64'], (rng, n) => rng.binomial(20, 0.3, n), 'binomial(20, 0.3, n)'],
  poisson: [['int64'], (rng, n) => rng.poisson(40, n), 'poisson(40, n)'],
  'normal of an array': [
    ['float64'],
    (rng, _, __, a) => rng.normal(a, 2),
    'normal(a, 2)',
    'torch.normal(a, 2)',
  ],
  'poisson of an array': [
    ['float64'],
    (rng, _, __, a) => rng.poisson(a),
    'poisson(a)',
    'torch.poisson(a)',
  ],
  'integers below an array': [['int64'], (rng, _, __, a) => rng.integers(0, a), 'integers(0, a)'],
  permutation: [['int64'], (rng, n) => rng.permutation(n), 'permutation(n)', 'torch.randperm(n)'],
  'permutation of rows': [['float32'], (rng, _, __, a) => rng.permutation(a), 'permutation(a)'],
  choice: [['float32'], (rng, n, _, a) => rng.choice(a, n), 'choice(a, n)'],
  'choice without replacement': [
    ['int64'],
    (rng, n) => rng.choice(100 * n, n, { replace: false }),
    'choice(100 * n, n, replace=False)',
  ],
  'choice by weights': [
    ['float64'],
    (rng, n, _, a) => rng.choice(n, n, { p: a.divide(a.sum()) }),
    'choice(n, n, p=a / a.sum())',
    'torch.multinomial(a, n, True)',
  ],
};

export default Object.entries(DRAWS).flatMap(([name, [dtypes, draw, numpy, torch]]) => {
  /** @type {(point: import('../cells.mjs').Point) => import('../cells.mjs').Job} */
  const describe = ({ size, dtype }) => ({
    inputs: /\ba\b/.test(numpy)
      ? { a: { shape: name.endsWith('rows') ? matrix(size, 10) : [size], range: [1, 20] } }
      : {},
    setup: () => nd.random.defaultRng(1),
    ours: ({ a }, rng) => draw(rng, size, dtype, a),
    numpySetup: `rng = np.random.default_rng(1); n = ${size}; d = np.${dtype}`,
    numpy: `rng.${numpy}`,
    torchSetup: `n = ${size}; d = torch.${dtype}`,
    torch,
    tolerance: Infinity,
  });
  const large = /^random|below 100/.test(name) ? [1e7, 1e8] : [];
  return [
    ...grid(name, { dtypes, sizes: [1, 100, 1e4, 1e6] }, describe),
    ...grid(name, { dtypes: dtypes.slice(0, 1), sizes: large }, describe),
  ];
});
