import type { IntegerDType, TypedArray } from '../../types/dtype.js';
import { fail, failReceiver } from '../core/errors.js';
import type { ArrayLike, Integers, NDArray } from '../core/ndarray.js';
import { Stream } from '../primitives/random/stream.js';
import { op } from '../runtime/op.js';
import * as distributions from './distributions.js';
import type {
  ChoiceOptions,
  IntegersOptions,
  Precision,
  Sampled,
  ShapeAnd,
  ShuffleOptions,
  StandardExponentialOptions,
  StandardOptions,
} from './options.js';
import * as sampling from './sampling.js';
import { firstState } from './seed.js';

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
   * A shuffled copy of `x`, or of the integers below `x` if it is a number.
   * @example nd.random.defaultRng(42).permutation(5) // => [4n, 2n, 3n, 1n, 0n]
   */
  permutation<X extends ArrayLike>(...args: [x: X, options?: ShuffleOptions]): NDArray<Sampled<X>> {
    return sampling.permutation(Generator.#streamOf(this), ...args) as NDArray<Sampled<X>>;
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
}

/**
 * A generator seeded as NumPy's `default_rng` is, by an integer of any size or a list of them.
 * Without a seed it takes entropy from the system. It is not for cryptography.
 * @example nd.random.defaultRng(42).random().item() // => 0.7739560485559633
 */
export const defaultRng = op(
  'defaultRng',
  (seed?: Integers | null): Generator =>
    new (Generator as unknown as new (stream: Stream) => Generator)(new Stream(firstState(seed))),
);
