import type { DType, IntegerDType, TypedArray } from '../../types/dtype.js';
import type { DTypeOf } from '../../types/promotion.js';
import { fail, failReceiver } from '../core/errors.js';
import type { ArrayLike, Integers, NDArray } from '../core/ndarray.js';
import { Stream } from '../primitives/random/stream.js';
import { op } from '../runtime/op.js';
import { bytes } from './bytes.js';
import * as distributions from './distributions.js';
import { multivariateNormal } from './multivariate-normal.js';
import type {
  ChoiceOptions,
  IntegersOptions,
  MultivariateHypergeometricOptions,
  MultivariateNormalOptions,
  PermutedOptions,
  Precision,
  Sampled,
  ShapeAnd,
  ShuffleOptions,
  StandardExponentialOptions,
  StandardOptions,
} from './options.js';
import * as sampling from './sampling.js';
import { seededStream, spawn } from './seed.js';
import { type GeneratorState, restoreState, saveState } from './state.js';
import * as vectors from './vectors.js';

/**
 * A stream of random numbers, equal to NumPy's for the same seed and calls. Make one with
 * `defaultRng`. Parameters come first and may be arrays, which broadcast to the shape; without a
 * shape, one value is drawn for each combination of them.
 * @example nd.random.defaultRng(1) instanceof nd.random.Generator // => true
 */
export class Generator {
  readonly #stream: Stream;

  protected constructor(stream: unknown) {
    if (!(stream instanceof Stream))
      fail('ERR_ND_ARGUMENT', 'use defaultRng() to make a Generator');
    this.#stream = stream;
  }

  static #streamOf(self: unknown): Stream {
    if (typeof self === 'object' && self !== null && #stream in self) return self.#stream;
    return failReceiver('a Generator', self);
  }

  /**
   * Uniform on [0, 1).
   * @example nd.random.defaultRng(42).random(2) // => [0.7739…, 0.4388…]
   */
  random<D extends Precision = 'float64'>(
    ...args: ShapeAnd<StandardOptions<D>>
  ): NDArray<NoInfer<D>> {
    return distributions.random(Generator.#streamOf(this), ...args) as NDArray<D>;
  }

  /**
   * Uniform from `low` up to `high`.
   * @example nd.random.defaultRng(42).uniform(0, [10, 100]) // => [7.739…, 43.88…]
   */
  uniform(...args: [low: ArrayLike, high: ArrayLike, shape?: Integers]): NDArray<'float64'> {
    return distributions.uniform(Generator.#streamOf(this), ...args) as NDArray<'float64'>;
  }

  /**
   * Integers from `low` up to, but by default without, `high`.
   * @example nd.random.defaultRng(42).integers(0, 10, 3, { dtype: 'int32' }) // => [0, 7, 6]
   */
  integers<D extends IntegerDType | 'bool' = 'int64'>(
    low: ArrayLike,
    high: ArrayLike,
    ...rest: ShapeAnd<IntegersOptions<D>>
  ): NDArray<NoInfer<D>> {
    return distributions.integers(Generator.#streamOf(this), low, high, ...rest) as NDArray<D>;
  }

  /**
   * Normal, with mean 0 and standard deviation 1.
   * @example nd.random.defaultRng(42).standardNormal(2) // => [0.3047…, -1.0399…]
   */
  standardNormal<D extends Precision = 'float64'>(
    ...args: ShapeAnd<StandardOptions<D>>
  ): NDArray<NoInfer<D>> {
    return distributions.standardNormal(Generator.#streamOf(this), ...args) as NDArray<D>;
  }

  /**
   * Normal, with mean `loc` and standard deviation `scale`.
   * @example nd.random.defaultRng(42).normal(100, 10, 2) // => [103.04…, 89.60…]
   */
  normal(...args: [loc: ArrayLike, scale: ArrayLike, shape?: Integers]): NDArray<'float64'> {
    return distributions.normal(Generator.#streamOf(this), ...args) as NDArray<'float64'>;
  }

  /**
   * Exponential, with mean 1.
   * @example nd.random.defaultRng(42).standardExponential(2) // => [2.404…, 2.336…]
   */
  standardExponential<D extends Precision = 'float64'>(
    ...args: ShapeAnd<StandardExponentialOptions<D>>
  ): NDArray<NoInfer<D>> {
    return distributions.standardExponential(Generator.#streamOf(this), ...args) as NDArray<D>;
  }

  /**
   * Exponential, with mean `scale`.
   * @example nd.random.defaultRng(42).exponential(10, 2) // => [24.04…, 23.36…]
   */
  exponential(...args: [scale: ArrayLike, shape?: Integers]): NDArray<'float64'> {
    return distributions.exponential(Generator.#streamOf(this), ...args) as NDArray<'float64'>;
  }

  /**
   * Gamma, with shape parameter and mean `k`.
   * @example nd.random.defaultRng(42).standardGamma(1, 2) // => [2.404…, 2.336…]
   */
  standardGamma<D extends Precision = 'float64'>(
    k: ArrayLike,
    ...rest: ShapeAnd<StandardOptions<D>>
  ): NDArray<NoInfer<D>> {
    return distributions.standardGamma(Generator.#streamOf(this), k, ...rest) as NDArray<D>;
  }

  /**
   * Gamma, with shape parameter `k` and mean `k * scale`.
   * @example nd.random.defaultRng(42).gamma(1, 10, 2) // => [24.04…, 23.36…]
   */
  gamma(...args: [k: ArrayLike, scale: ArrayLike, shape?: Integers]): NDArray<'float64'> {
    return distributions.gamma(Generator.#streamOf(this), ...args) as NDArray<'float64'>;
  }

  /**
   * Beta, on [0, 1], with mean `a / (a + b)`.
   * @example nd.random.defaultRng(42).beta(2, 5, [3, 4]).shape // => [3, 4]
   */
  beta(...args: [a: ArrayLike, b: ArrayLike, shape?: Integers]): NDArray<'float64'> {
    return distributions.beta(Generator.#streamOf(this), ...args) as NDArray<'float64'>;
  }

  /**
   * Chi-squared: the sum of the squares of `df` standard normals.
   * @example nd.random.defaultRng(42).chisquare(3, 2) // => [3.055…, 4.358…]
   */
  chisquare(...args: [df: ArrayLike, shape?: Integers]): NDArray<'float64'> {
    return distributions.chisquare(Generator.#streamOf(this), ...args) as NDArray<'float64'>;
  }

  /**
   * Chi-squared of normals whose squared means sum to `nonc`.
   * @example nd.random.defaultRng(42).noncentralChisquare(3, 2, 2) // => [4.948…, 10.314…]
   */
  noncentralChisquare(
    ...args: [df: ArrayLike, nonc: ArrayLike, shape?: Integers]
  ): NDArray<'float64'> {
    return distributions.noncentralChisquare(
      Generator.#streamOf(this),
      ...args,
    ) as NDArray<'float64'>;
  }

  /**
   * Fisher's F: the ratio of two chi-squared draws, each over its degrees of freedom.
   * @example nd.random.defaultRng(42).f(3, 10, 2) // => [0.785…, 0.943…]
   */
  f(...args: [dfnum: ArrayLike, dfden: ArrayLike, shape?: Integers]): NDArray<'float64'> {
    return distributions.f(Generator.#streamOf(this), ...args) as NDArray<'float64'>;
  }

  /**
   * Fisher's F, with a noncentral chi-squared draw as its numerator.
   * @example nd.random.defaultRng(42).noncentralF(3, 10, 2, 2) // => [1.272…, 0.062…]
   */
  noncentralF(
    ...args: [dfnum: ArrayLike, dfden: ArrayLike, nonc: ArrayLike, shape?: Integers]
  ): NDArray<'float64'> {
    return distributions.noncentralF(Generator.#streamOf(this), ...args) as NDArray<'float64'>;
  }

  /**
   * Student's t, with `df` degrees of freedom.
   * @example nd.random.defaultRng(42).standardT(5, 2) // => [0.489…, 0.967…]
   */
  standardT(...args: [df: ArrayLike, shape?: Integers]): NDArray<'float64'> {
    return distributions.standardT(Generator.#streamOf(this), ...args) as NDArray<'float64'>;
  }

  /**
   * Cauchy, with median 0 and quartiles at -1 and 1.
   * @example nd.random.defaultRng(42).standardCauchy(2) // => [-0.293…, 0.797…]
   */
  standardCauchy(...args: [shape?: Integers]): NDArray<'float64'> {
    return distributions.standardCauchy(Generator.#streamOf(this), ...args) as NDArray<'float64'>;
  }

  /**
   * Laplace: an exponential with mean `scale`, on either side of `loc`.
   * @example nd.random.defaultRng(42).laplace(0, 1, 2) // => [0.793…, -0.130…]
   */
  laplace(...args: [loc: ArrayLike, scale: ArrayLike, shape?: Integers]): NDArray<'float64'> {
    return distributions.laplace(Generator.#streamOf(this), ...args) as NDArray<'float64'>;
  }

  /**
   * Logistic, with mean `loc` and standard deviation `scale * π / √3`.
   * @example nd.random.defaultRng(42).logistic(0, 1, 2) // => [1.230…, -0.245…]
   */
  logistic(...args: [loc: ArrayLike, scale: ArrayLike, shape?: Integers]): NDArray<'float64'> {
    return distributions.logistic(Generator.#streamOf(this), ...args) as NDArray<'float64'>;
  }

  /**
   * Gumbel, the distribution of a maximum, with mode `loc`.
   * @example nd.random.defaultRng(42).gumbel(0, 1, 2) // => [-0.396…, 0.548…]
   */
  gumbel(...args: [loc: ArrayLike, scale: ArrayLike, shape?: Integers]): NDArray<'float64'> {
    return distributions.gumbel(Generator.#streamOf(this), ...args) as NDArray<'float64'>;
  }

  /**
   * The exponential of a normal with this mean and standard deviation.
   * @example nd.random.defaultRng(42).lognormal(0, 1, 2) // => [1.356…, 0.353…]
   */
  lognormal(...args: [mean: ArrayLike, sigma: ArrayLike, shape?: Integers]): NDArray<'float64'> {
    return distributions.lognormal(Generator.#streamOf(this), ...args) as NDArray<'float64'>;
  }

  /**
   * Triangular, from `left` to `right` with its peak at `mode`.
   * @example nd.random.defaultRng(42).triangular(0, 1, 4, 2) // => [2.353…, 1.405…]
   */
  triangular(
    ...args: [left: ArrayLike, mode: ArrayLike, right: ArrayLike, shape?: Integers]
  ): NDArray<'float64'> {
    return distributions.triangular(Generator.#streamOf(this), ...args) as NDArray<'float64'>;
  }

  /**
   * Rayleigh: the length of a pair of normals with standard deviation `scale`.
   * @example nd.random.defaultRng(42).rayleigh(1, 2) // => [2.192…, 2.161…]
   */
  rayleigh(...args: [scale: ArrayLike, shape?: Integers]): NDArray<'float64'> {
    return distributions.rayleigh(Generator.#streamOf(this), ...args) as NDArray<'float64'>;
  }

  /**
   * Weibull, with shape `a` and scale 1.
   * @example nd.random.defaultRng(42).weibull(2, 2) // => [1.550…, 1.528…]
   */
  weibull(...args: [a: ArrayLike, shape?: Integers]): NDArray<'float64'> {
    return distributions.weibull(Generator.#streamOf(this), ...args) as NDArray<'float64'>;
  }

  /**
   * Pareto of the second kind (Lomax), from 0 up. Add 1 for the classical one.
   * @example nd.random.defaultRng(42).pareto(3, 2) // => [1.228…, 1.178…]
   */
  pareto(...args: [a: ArrayLike, shape?: Integers]): NDArray<'float64'> {
    return distributions.pareto(Generator.#streamOf(this), ...args) as NDArray<'float64'>;
  }

  /**
   * On [0, 1], with the density `a * x ** (a - 1)`.
   * @example nd.random.defaultRng(42).power(3, 2) // => [0.968…, 0.966…]
   */
  power(...args: [a: ArrayLike, shape?: Integers]): NDArray<'float64'> {
    return distributions.power(Generator.#streamOf(this), ...args) as NDArray<'float64'>;
  }

  /**
   * Wald, or inverse Gaussian, with variance `mean ** 3 / scale`.
   * @example nd.random.defaultRng(42).wald(1, 2, 2) // => [0.806…, 1.689…]
   */
  wald(...args: [mean: ArrayLike, scale: ArrayLike, shape?: Integers]): NDArray<'float64'> {
    return distributions.wald(Generator.#streamOf(this), ...args) as NDArray<'float64'>;
  }

  /**
   * Von Mises: an angle in radians around `mu`, with concentration `kappa`.
   * @example nd.random.defaultRng(42).vonmises(0, 4, 2) // => [-0.101…, -0.185…]
   */
  vonmises(...args: [mu: ArrayLike, kappa: ArrayLike, shape?: Integers]): NDArray<'float64'> {
    return distributions.vonmises(Generator.#streamOf(this), ...args) as NDArray<'float64'>;
  }

  /**
   * The number of successes in `n` trials, each with probability `p`.
   * @example nd.random.defaultRng(42).binomial(10, [0, 0.5, 1]) // => [0n, 6n, 10n]
   */
  binomial(...args: [n: ArrayLike, p: ArrayLike, shape?: Integers]): NDArray<'int64'> {
    return distributions.binomial(Generator.#streamOf(this), ...args) as NDArray<'int64'>;
  }

  /**
   * Poisson counts, with mean `lam`.
   * @example nd.random.defaultRng(42).poisson(3, 2) // => [4n, 4n]
   */
  poisson(...args: [lam: ArrayLike, shape?: Integers]): NDArray<'int64'> {
    return distributions.poisson(Generator.#streamOf(this), ...args) as NDArray<'int64'>;
  }

  /**
   * The number of failures before `n` successes, each with probability `p`. `n` need not be whole.
   * @example nd.random.defaultRng(42).negativeBinomial(5, 0.5, 3) // => [6n, 5n, 6n]
   */
  negativeBinomial(...args: [n: ArrayLike, p: ArrayLike, shape?: Integers]): NDArray<'int64'> {
    return distributions.negativeBinomial(Generator.#streamOf(this), ...args) as NDArray<'int64'>;
  }

  /**
   * The number of trials up to and with the first success, each with probability `p`.
   * @example nd.random.defaultRng(42).geometric(0.2, 3) // => [11n, 11n, 11n]
   */
  geometric(...args: [p: ArrayLike, shape?: Integers]): NDArray<'int64'> {
    return distributions.geometric(Generator.#streamOf(this), ...args) as NDArray<'int64'>;
  }

  /**
   * The number of good items among `nsample` that are taken without replacement.
   * @example nd.random.defaultRng(42).hypergeometric(20, 30, 10, 3) // => [4n, 5n, 5n]
   */
  hypergeometric(
    ...args: [ngood: ArrayLike, nbad: ArrayLike, nsample: ArrayLike, shape?: Integers]
  ): NDArray<'int64'> {
    return distributions.hypergeometric(Generator.#streamOf(this), ...args) as NDArray<'int64'>;
  }

  /**
   * Logarithmic series: `k` from 1 up, with a probability in proportion to `p ** k / k`.
   * @example nd.random.defaultRng(42).logseries(0.9, 3) // => [1n, 1n, 22n]
   */
  logseries(...args: [p: ArrayLike, shape?: Integers]): NDArray<'int64'> {
    return distributions.logseries(Generator.#streamOf(this), ...args) as NDArray<'int64'>;
  }

  /**
   * Zipf, or zeta: `k` from 1 up, with a probability in proportion to `k ** -a`.
   * @example nd.random.defaultRng(42).zipf(1.5, 3) // => [19n, 1n, 1n]
   */
  zipf(...args: [a: ArrayLike, shape?: Integers]): NDArray<'int64'> {
    return distributions.zipf(Generator.#streamOf(this), ...args) as NDArray<'int64'>;
  }

  /**
   * Normal vectors with this mean and covariance matrix, along a last axis after the shape.
   * @example const cov = [[4, 1], [1, 1]];
   * nd.random.defaultRng(42).multivariateNormal([0, 10], cov, { method: 'cholesky' }) // => [0.609…, 9.251…]
   */
  multivariateNormal(
    mean: ArrayLike,
    cov: ArrayLike,
    ...rest: ShapeAnd<MultivariateNormalOptions>
  ): NDArray<'float64'> {
    return multivariateNormal(Generator.#streamOf(this), mean, cov, ...rest) as NDArray<'float64'>;
  }

  /**
   * Shares that sum to 1, with means in proportion to the vector `alpha`, along a last axis after
   * the shape.
   * @example nd.random.defaultRng(42).dirichlet([1, 2, 7]) // => [0.192…, 0.052…, 0.754…]
   */
  dirichlet(...args: [alpha: ArrayLike, shape?: Integers]): NDArray<'float64'> {
    return vectors.dirichlet(Generator.#streamOf(this), ...args) as NDArray<'float64'>;
  }

  /**
   * How often each outcome comes up in `n` trials, along a last axis after the shape. The last axis
   * of `pvals` has their probabilities, and the last outcome takes what the others leave of 1.
   * @example nd.random.defaultRng(42).multinomial(10, [0.2, 0.3, 0.5]) // => [3n, 2n, 5n]
   */
  multinomial(...args: [n: ArrayLike, pvals: ArrayLike, shape?: Integers]): NDArray<'int64'> {
    return vectors.multinomial(Generator.#streamOf(this), ...args) as NDArray<'int64'>;
  }

  /**
   * How many items of each colour are among `nsample` that are taken without replacement, along a
   * last axis after the shape. The vector `colors` says how many there are of each.
   * @example nd.random.defaultRng(42).multivariateHypergeometric([16, 8, 4], 6) // => [6n, 0n, 0n]
   */
  multivariateHypergeometric(
    colors: ArrayLike,
    nsample: number | bigint | NDArray,
    ...rest: ShapeAnd<MultivariateHypergeometricOptions>
  ): NDArray<'int64'> {
    const stream = Generator.#streamOf(this);
    return vectors.multivariateHypergeometric(stream, colors, nsample, ...rest) as NDArray<'int64'>;
  }

  /**
   * Random bytes. They are not for keys or tokens.
   * @example nd.random.defaultRng(42).bytes(3) // => [136, 38, 217]
   */
  bytes(...args: [length: number]): NDArray<'uint8'> {
    return bytes(Generator.#streamOf(this), ...args) as NDArray<'uint8'>;
  }

  /**
   * A shuffled copy of `x`, or of the integers below `x` if it is a number.
   * @example nd.random.defaultRng(42).permutation(5) // => [4n, 2n, 3n, 1n, 0n]
   */
  permutation<X extends ArrayLike>(...args: [x: X, options?: ShuffleOptions]): NDArray<Sampled<X>> {
    return sampling.permutation(Generator.#streamOf(this), ...args) as NDArray<Sampled<X>>;
  }

  /**
   * A copy of `x` in which each lane along an axis is shuffled by itself, or with no axis, all the
   * elements together.
   * @example nd.random.defaultRng(42).permuted([[1, 2, 3], [4, 5, 6]], { axis: 1 }) // => [[3, 2, 1], [4, 6, 5]]
   */
  permuted<X extends ArrayLike, O extends DType = DTypeOf<X>>(
    ...args: [x: X, options?: PermutedOptions<O>]
  ): NDArray<NoInfer<O>> {
    return sampling.permuted(Generator.#streamOf(this), ...args) as NDArray<O>;
  }

  /**
   * Shuffles the slices of `x` along an axis, in place.
   * @example const x = nd.arange(5);
   * nd.random.defaultRng(42).shuffle(x);
   * x // => [4, 2, 3, 1, 0]
   */
  shuffle(...args: [x: NDArray | TypedArray, options?: ShuffleOptions]): void {
    sampling.shuffle(Generator.#streamOf(this), ...args);
  }

  /**
   * A sample of the slices of `a`, or of the integers below `a` if it is a number. The shape
   * takes the place of the axis.
   * @example nd.random.defaultRng(42).choice([10, 20, 30], 3, { p: [0.5, 0, 0.5] }) // => [30, 10, 30]
   */
  choice<X extends ArrayLike>(a: X, ...rest: ShapeAnd<ChoiceOptions>): NDArray<Sampled<X>> {
    return sampling.choice(Generator.#streamOf(this), a, ...rest) as NDArray<Sampled<X>>;
  }

  /**
   * New generators whose streams are independent of this one's and of each other's. They depend on
   * the seed and on how many were spawned before, and not on what has been drawn.
   * @example nd.random.defaultRng(42).spawn(2)[1].random(2) // => [0.467…, 0.046…]
   */
  spawn(...args: [nChildren: number]): Generator[] {
    return spawn(Generator.#streamOf(this), ...args).map((stream) => new Generator(stream));
  }

  /**
   * A copy of the generator's state, as plain data. Assign one to carry on from where it was saved.
   * @example const rng = nd.random.defaultRng();
   * rng.state = JSON.parse(JSON.stringify(nd.random.defaultRng(42).state));
   * rng.random(2) // => [0.7739…, 0.4388…]
   */
  get state(): GeneratorState {
    return saveState(Generator.#streamOf(this));
  }

  set state(saved: GeneratorState) {
    restoreState(Generator.#streamOf(this), saved);
  }
}

/**
 * A generator seeded as NumPy's `default_rng` is, by an integer of any size or a list of them.
 * Without a seed it takes entropy from the system. It is not for cryptography.
 * @example nd.random.defaultRng(42).random().item() // => 0.7739560485559633
 */
export const defaultRng = op(
  'defaultRng',
  (seed?: Integers | null): Generator =>
    new (Generator as unknown as new (stream: Stream) => Generator)(seededStream(seed)),
);
