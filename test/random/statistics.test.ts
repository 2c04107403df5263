// The distributions themselves, apart from agreement with NumPy. The seeds are fixed.

import * as nd from 'stridewise';
import { callMethod } from '../support';

const { abs, exp, log, max, sqrt } = Math;
const COUNT = 200_000;

function sample(method: string, parameters: readonly number[]): Float64Array {
  return callMethod(nd.random.defaultRng(11), method, ...parameters, COUNT).astype('float64').data;
}

/** How many standard errors the mean of `measure` lies from `expected`. */
function zScore(
  values: Float64Array,
  measure: (value: number) => number,
  expected: number,
): number {
  let sum = 0;
  let squares = 0;
  for (let index = 0; index < COUNT; index++) {
    const deviation = measure(values[index]) - expected;
    sum += deviation;
    squares += deviation * deviation;
  }
  return abs(sum) / sqrt(squares);
}

test.each<[string, number[], number, number]>([
  ['normal', [3, 2], 3, 4],
  ['exponential', [2], 2, 4],
  ['gamma', [0.2, 3], 0.6, 1.8],
  ['gamma', [7, 0.5], 3.5, 1.75],
  ['beta', [0.5, 0.5], 0.5, 0.125],
  ['beta', [1e-3, 1e-3], 0.5, 0.25 / 1.002],
  ['beta', [2, 6], 0.25, 1 / 48],
  ['binomial', [20, 0.9], 18, 1.8],
  ['binomial', [1e4, 0.3], 3000, 2100],
  ['binomial', [1e15, 0.5], 5e14, 2.5e14],
  ['binomial', [1e18, 1e-17], 10, 10],
  ['poisson', [2.5], 2.5, 2.5],
  ['poisson', [300], 300, 300],
  ['poisson', [1e17], 1e17, 1e17],
  ['negativeBinomial', [1e16, 0.5], 1e16, 2e16],
  ['hypergeometric', [9e8, 9e8, 1e4], 5000, 2500],
  ['noncentralChisquare', [0.5, 1.5e19], 1.5e19, 6e19],
  ['noncentralChisquare', [0.5, 1e22], 1e22, 4e22],
])('%s(%j) has its mean and variance', (method, parameters, mean, variance) => {
  const values = sample(method, parameters);
  expect(zScore(values, (value) => value, mean)).toBeLessThan(4);
  expect(zScore(values, (value) => (value - mean) ** 2, variance)).toBeLessThan(4);
});

test.each<[string, number[], (x: number) => number]>([
  ['uniform', [-1, 3], (x) => (x + 1) / 4],
  ['standardExponential', [], (x) => 1 - exp(-x)],
  ['gamma', [2, 1], (x) => 1 - exp(-x) * (1 + x)],
  ['beta', [0.5, 0.5], (x) => (2 / Math.PI) * Math.asin(sqrt(x))],
  ['beta', [3, 2], (x) => x ** 3 * (4 - 3 * x)],
])('%s(%j) passes the Kolmogorov–Smirnov test', (method, parameters, distribution) => {
  const gaps = sample(method, parameters)
    .sort()
    .map((x, rank) => abs(distribution(x) - (rank + 0.5) / COUNT));
  expect(gaps.reduce((a, b) => max(a, b)) * sqrt(COUNT)).toBeLessThan(1.95);
});

// Each row gives the logarithm of the chance of 0, and the ratio of the chances of k + 1 and k.
test.each<[string, number[], number, (k: number) => number]>([
  ['poisson', [4], -4, (k) => 4 / (k + 1)],
  ['poisson', [14], -14, (k) => 14 / (k + 1)],
  ['binomial', [50, 0.5], 50 * log(0.5), (k) => (50 - k) / (k + 1)],
  ['binomial', [900, 0.75], 900 * log(0.25), (k) => (3 * (900 - k)) / (k + 1)],
])('%s(%j) passes the chi-squared test', (method, parameters, logChanceOfZero, ratio) => {
  const seen = new Int32Array(1000);
  for (const value of sample(method, parameters)) seen[value]++;
  let [statistic, cells, logChance] = [0, 0, logChanceOfZero];
  for (let k = 0; k < seen.length; logChance += log(ratio(k++))) {
    const expected = COUNT * exp(logChance);
    if (!(expected >= 10)) continue;
    statistic += (seen[k] - expected) ** 2 / expected;
    cells++;
  }
  expect(statistic).toBeLessThan(cells + 4 * sqrt(2 * cells));
});

const FULL_RANK = [
  [4, 1, 0],
  [1, 2, -1],
  [0, -1, 3],
];
const SINGULAR = [
  [1, 2, 0],
  [2, 4, 0],
  [0, 0, 9],
];

// With an SVD or eigenvectors, LAPACK chooses the factor. Every choice must give the covariance.
test.each([
  ['svd', FULL_RANK],
  ['svd', SINGULAR],
  ['eigh', FULL_RANK],
  ['eigh', SINGULAR],
] as const)(
  'multivariateNormal by %s applies a factor of %j to standard normals',
  (method, cov) => {
    const [rng, twin] = [nd.random.defaultRng(3), nd.random.defaultRng(3)];
    const mean = [1, -2, 3];
    const offsets = rng.multivariateNormal(mean, cov, 3, { method }).subtract(mean);
    const factor = nd.linalg.solve(twin.standardNormal([3, 3]), offsets);
    expect(factor.T.matmul(factor).subtract(cov).abs().max().item()).toBeLessThan(1e-12);
    expect(rng.state).toEqual(twin.state);
  },
);

test.each(['svd', 'eigh'] as const)('%s takes an invalid covariance if told to', (method) => {
  for (const options of [{ checkValid: 'ignore' }, { tol: 10 }] as const) {
    const x = nd.random.defaultRng(3).multivariateNormal([0], [[-4]], { method, ...options });
    expect(x.abs().item()).toBe(abs(nd.random.defaultRng(3).normal(0, 2).item()));
  }
});
