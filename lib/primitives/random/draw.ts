import { emit } from '../../runtime/emit.js';
import { type Kernel, kernel } from '../../runtime/kernel.js';
import { PACKED_OUT, primitive } from '../support/define.js';
import type { ArrayType } from '../support/primitive.js';
import type { Stream } from './stream.js';

/** What some of the kernels take besides arrays. Each reads only those that it declares. */
interface Settings {
  /** For `integers`: whether the upper bound can be drawn. */
  readonly includesHigh: boolean;
  /** For `distinct`: whether the sample is shuffled. */
  readonly shuffles: boolean;
  /** For `weighted`: how far from 1 the probabilities may sum. */
  readonly tolerance: number;
  /** For `weighted`: whether an index can be drawn again. */
  readonly replaces: boolean;
  /** For `multivariateHypergeometric`: whether to list every item, and count a sample of them. */
  readonly listsItems: boolean;
}

const sampler = (name: string): Kernel<Settings> => kernel(name);

const KERNELS = {
  unit: sampler('randomUnit'),
  uniform: sampler('randomUniform'),
  standardNormal: sampler('randomStandardNormal'),
  normal: sampler('randomNormal'),
  standardExponential: sampler('randomStandardExponential'),
  inverseExponential: sampler('randomInverseExponential'),
  exponential: sampler('randomExponential'),
  gamma: sampler('randomGamma'),
  beta: sampler('randomBeta'),
  binomial: sampler('randomBinomial'),
  poisson: sampler('randomPoisson'),
  standardGamma: sampler('randomStandardGamma'),
  chisquare: sampler('randomChisquare'),
  noncentralChisquare: sampler('randomNoncentralChisquare'),
  f: sampler('randomF'),
  noncentralF: sampler('randomNoncentralF'),
  standardT: sampler('randomStandardT'),
  standardCauchy: sampler('randomStandardCauchy'),
  laplace: sampler('randomLaplace'),
  gumbel: sampler('randomGumbel'),
  logistic: sampler('randomLogistic'),
  triangular: sampler('randomTriangular'),
  lognormal: sampler('randomLognormal'),
  wald: sampler('randomWald'),
  rayleigh: sampler('randomRayleigh'),
  pareto: sampler('randomPareto'),
  weibull: sampler('randomWeibull'),
  power: sampler('randomPower'),
  vonmises: sampler('randomVonmises'),
  negativeBinomial: sampler('randomNegativeBinomial'),
  geometric: sampler('randomGeometric'),
  logseries: sampler('randomLogseries'),
  zipf: sampler('randomZipf'),
  hypergeometric: sampler('randomHypergeometric'),
  dirichlet: sampler('randomDirichlet'),
  multinomial: sampler('randomMultinomial'),
  multivariateHypergeometric: sampler('randomMultivariateHypergeometric'),
  integers: sampler('randomIntegers'),
  distinct: sampler('randomDistinct'),
  weighted: sampler('randomWeighted'),
};

export type Distribution = keyof typeof KERNELS;

interface Drawing extends ArrayType, Partial<Settings> {
  readonly stream: Stream;
  readonly distribution: Distribution;
}

/**
 * An array of the stream's next values, in C order. The inputs are the distribution's parameters, as
 * float64, int64 or uint64, and broadcast to `shape`. The two distributions of indices differ:
 * `distinct` takes the size of the population, and `weighted` the probability of each index. The
 * distributions of vectors have a parameter that runs along the last axis of `shape`.
 */
export const DRAW = primitive<Drawing>({
  name: 'draw',
  // An array of parameters is checked as it is used, so a bad one could leave `out` half written.
  writesTo: (out, type, attributes, inputs) =>
    PACKED_OUT(out, type, attributes, inputs) && inputs.every(({ size }) => size === 1),
  result: (_, { shape, dtype }) => ({ shape, dtype }),
  lower(target, inputs, attributes) {
    const { stream, distribution } = attributes;
    emit(KERNELS[distribution], [target, stream.operand], inputs, attributes as Settings);
  },
});
