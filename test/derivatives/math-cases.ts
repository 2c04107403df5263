// The cases of linear algebra, signals, statistics and distances that no fixture reaches.

import * as nd from 'stridewise';
import type { Listed } from './listed-cases';

const { linalg } = nd;
const rng = (seed = 1) => nd.random.defaultRng(seed);
const adjoint = (x: nd.NDArray) => x.conj().swapaxes(-1, -2);
const projector = (vectors: nd.NDArray) => vectors.matmul(adjoint(vectors));
const gram = (x: nd.NDArray) => projector(x).add(nd.eye(x.shape.at(-2)));

const real =
  (...shapes: number[][]) =>
  () =>
    shapes.map((shape, at) => rng(at + 11).standardNormal(shape));
const complex =
  (...shapes: number[][]) =>
  () =>
    shapes.map((shape, at) =>
      rng(at + 11)
        .standardNormal([...shape, 2])
        .view('complex128')
        .reshape(shape),
    );

const inBoth = (fn: Listed[0], ...shapes: number[][]): Listed[] => [
  [fn, real(...shapes)],
  [fn, complex(...shapes)],
];
const inEachShape = (fn: Listed[0]): Listed[] =>
  [
    [2, 3, 3],
    [2, 5, 3],
    [2, 4],
  ].flatMap((shape) => inBoth(fn, shape));

const LINEAR_ALGEBRA: Listed[] = [
  ...inBoth((a, b) => linalg.solve(a, b), [2, 3, 3], [3, 2]),
  ...inBoth((a) => [linalg.inv(a), linalg.det(a), ...Object.values(linalg.slogdet(a))], [2, 4, 4]),
  ...inBoth((a) => [linalg.matrixPower(a, -3), linalg.cond(a), linalg.cond(a, { p: 1 })], [3, 3]),
  [(a) => linalg.det(a), () => [nd.eye(3)]],
  [(a) => linalg.det(a), () => [projector(complex([3, 2])()[0])]],
  [
    (a) => linalg.det(a),
    () => [
      nd
        .diag([1, 1, 0, 0])
        .add(nd.eye(4, { k: 1 }))
        .astype('float64'),
    ],
  ],
  [(a) => linalg.det(a), () => [nd.arange(1, 10).astype('float64').reshape([3, 3])]],
  ...inBoth(
    (a, b) =>
      [false, true].map((upper) => linalg.cholesky(gram(a).add(b.multiply(0.1)), { upper })),
    [2, 3, 3],
    [3, 3],
  ),
  ...inEachShape((a) => [...Object.values(linalg.qr(a)), linalg.qr(a, { mode: 'r' })]),
  ...inEachShape((a) => Object.values(linalg.qr(a, { mode: 'complete' }))),
  ...inBoth(
    (a) => {
      const { eigenvalues, eigenvectors } = linalg.eigh(a, { UPLO: 'U' });
      return [eigenvalues, projector(eigenvectors.get('..., :2')), linalg.eigvalsh(a)];
    },
    [2, 4, 4],
  ),
  ...inBoth((a) => [...Object.values(linalg.eig(a)), linalg.eigvals(a)], [2, 4, 4]),
  ...inEachShape((a) => {
    const { U, S, Vh } = linalg.svd(a, { fullMatrices: false });
    return [S, U.get('..., :2').matmul(Vh.get('..., :2, :')), linalg.svdvals(a)];
  }),
  ...inEachShape((a) => {
    const { U, Vh } = linalg.svd(a);
    return [projector(U.get('..., 1:')), projector(adjoint(Vh).get('..., 1:'))];
  }),
  [(a) => linalg.svd(a).Vh.get(-1), real([3, 4])],
  ...inEachShape((a) => linalg.pinv(a)),
  ...inEachShape((a) => linalg.pinv(a, { rtol: 0.6 })),
  [(a) => linalg.pinv(a), () => [nd.eye(4, 3)]],
  ...inBoth((a, b) => linalg.pinv(a.matmul(b)), [5, 2], [2, 4]),
  ...[
    [5, 3],
    [3, 5],
  ].flatMap(([rows, columns]) =>
    inBoth(
      (a, b) => {
        const { x, residuals, s } = linalg.lstsq(a, b);
        return [x, residuals, s, linalg.lstsq(a, b, { rcond: 0.6 }).x];
      },
      [rows, columns],
      [rows, 2],
    ),
  ),
  ...inBoth((a, b) => linalg.cross(a, b, { axis: -2 }), [2, 3, 4], [3, 1]),
  ...inBoth(
    (a) => [2, 3, 0.5, -1.5, Infinity].map((ord) => linalg.vectorNorm(a, { ord, axis: 0 })),
    [3, 4],
  ),
  ...inBoth(
    (a) => (['fro', 'nuc', 2, -2, 1] as const).map((ord) => linalg.norm(a, { ord })),
    [3, 4],
  ),
];

const MODES = ['full', 'same', 'valid'] as const;

const SIGNALS: Listed[] = [
  ...[3, 4, 9].flatMap((n): Listed[] => [
    ...inBoth(
      (x) =>
        [nd.fft.ifft(x, { n }), nd.fft.irfft(x, { n }), nd.fft.hfft(x, { n })].map((y) =>
          y.square(),
        ),
      [2, 4],
    ),
    [
      (x) => [nd.fft.rfftn(x, { s: [2, n] }), nd.fft.ihfft(x, { n })].map((y) => y.square()),
      real([3, 4]),
    ],
  ]),
  ...[2, 5, 8].flatMap((taps) =>
    inBoth(
      (a, v) =>
        MODES.flatMap((mode) => [nd.convolve(a, v, { mode }), nd.correlate(a, v, { mode })]),
      [5],
      [taps],
    ),
  ),
];

const METHODS = [
  'linear',
  'midpoint',
  'nearest',
  'interpolatedInvertedCdf',
  'hazen',
  'weibull',
  'medianUnbiased',
  'normalUnbiased',
] as const;

const STATISTICS: Listed[] = [
  [(x, w) => nd.cov(x, { fweights: [2, 0, 1, 3], aweights: w.exp() }), real([2, 4], [4])],
  [(x, w) => nd.histogram(x, { bins: [-1, 0, 0.5, 3], weights: w.exp() }).hist, real([6], [6])],
  [(x) => [x.sort(0), nd.partition(x, 7), nd.topK(x, 3).values].map((y) => y.sin()), real([2, 40])],
  [
    (x, q) =>
      METHODS.map((method) =>
        nd.percentile(x, q.sigmoid().multiply(100), { axis: [2, 0], method }),
      ),
    real([3, 2, 4], [2, 2]),
  ],
  [(x, q) => nd.nanquantile(nd.where(x.greater(1), NaN, x), q.sigmoid(), 1), real([3, 9], [])],
  [
    (x, xp, fp, left) => nd.interp(x.multiply(2), xp.sort(), fp, { left }),
    real([4, 5], [5], [5], []),
  ],
  [
    (x, w) => Object.values(nd.histogram(x, { bins: 3, weights: w.exp(), density: true })),
    real([2, 6], [2, 6]),
  ],
  [(w) => nd.histogram([0, 1, 5, 2], { bins: [0.5, 1.5, 2], weights: w.exp() }).hist, real([4])],
  [(x, w) => [nd.cov(x, { aweights: w.exp() }), nd.corrcoef(x)], real([3, 6], [6])],
];

const bytes = () =>
  nd.array(
    [
      [-100, 7, 0],
      [3, 90, -2],
    ],
    { dtype: 'int8' },
  );

const MODELS: Listed[] = [
  ...(['euclidean', 'sqeuclidean', 'cityblock', 'cosine'] as const).flatMap((metric): Listed[] => [
    [(a, b) => nd.cdist(a, b, { metric }), real([2, 3, 4], [5, 4])],
  ]),
  [(a, b) => nd.cdist(a, b), real([70, 64], [70, 64])],
  ...(['dot', 'cosine', 'euclidean', 'sqeuclidean'] as const).map(
    (metric): Listed => [
      (queries, rows, scale) => {
        const mask = [false, true, true, true];
        return nd
          .nearest(queries, rows, 4, { metric, scale: scale.exp(), mask })
          .values.get(':, :3');
      },
      real([2, 3], [4, 3], [4]),
    ],
  ),
  [
    (scale) =>
      nd.dequantize(bytes(), { scale: scale.exp(), zeroPoint: 3, axis: 1, dtype: 'float64' }),
    real([3]),
  ],
  [
    (x) => [x.multiply(3).lgamma(), nd.igamma([0.5, 2, 7], x.exp()), nd.igammac(3, x.exp())],
    real([4, 3]),
  ],
];

export const MATH_CASES: Listed[] = [...LINEAR_ALGEBRA, ...SIGNALS, ...STATISTICS, ...MODELS];

/** These cannot be compiled or mapped. */
export const EAGER_MATH_CASES: Listed[] = [
  [(w) => nd.bincount([2, 0, 2], { weights: w.exp() }), real([3])],
  [(a, b) => [nd.unique(a.sin()), nd.union1d(a, b), nd.setdiff1d(a, b)], real([2, 3], [2])],
  [
    (a, b) => [
      rng().normal(a, b.exp(), [2, 3]),
      rng().uniform(a, a.add(b.exp())),
      rng().exponential(b.exp()),
      rng().gamma(2, b.exp()),
      ...(['laplace', 'logistic', 'gumbel', 'lognormal'] as const).map((name) =>
        rng()[name](a, b.exp()),
      ),
      ...(['rayleigh', 'weibull', 'pareto', 'power'] as const).map((name) =>
        rng()[name](a.exp().add(1)),
      ),
      rng().triangular(a.subtract(b.exp()), a, a.add(b.cosh()), [4, 3]),
    ],
    real([3], []),
  ],
  [
    (mean, root) => {
      const cov = root.matmul(root.T).add(nd.eye(3));
      return [
        rng().multivariateNormal(mean, cov, 2, { method: 'cholesky' }),
        rng().multivariateNormal(mean, cov, 2),
        rng().permuted(root, { axis: 0 }),
      ];
    },
    real([3], [3, 3]),
  ],
  [
    (x) => {
      const y = x.sin();
      rng().shuffle(y.get('1:'));
      return [y, rng().permutation(x), rng().choice(x, 4)];
    },
    real([7]),
  ],
];

/** Whether the vectors of this call have a phase or a basis that LAPACK is free to choose. */
export function hasArbitraryVectors(op: string, [a]: nd.NDArray[], results: nd.NDArray[]): boolean {
  if (op !== 'linalg.eigh' && op !== 'linalg.svd') return false;
  const side = Math.min(...a.shape.slice(-2));
  const hasExtraVectors = results.some(
    (y) => y.ndim === a.ndim && Math.min(...y.shape.slice(-2)) > side + 1,
  );
  return a.dtype === 'complex128' || hasExtraVectors;
}
