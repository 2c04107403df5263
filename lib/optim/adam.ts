import { fail, show } from '../core/errors.js';
import type { NDArray } from '../core/ndarray.js';
import { power } from '../ops/elementwise/power.js';
import {
  readOptions,
  toBoolean,
  toList,
  toNonNegative,
  toNumber,
} from '../ops/support/arguments.js';
import { op } from '../runtime/op.js';
import { type Optimizer, RuleOptimizer } from './optimizer.js';
import type { Trainable } from './parameters.js';
import type { Rule } from './rule.js';

export interface AdamOptions {
  /** The learning rate. @default 0.001 */
  lr?: number;
  /**
   * The shares that a step keeps of the running averages of the gradient and of its square.
   * @default [0.9, 0.999]
   */
  betas?: readonly number[];
  /** Added to the divisor. @default 1e-8 */
  eps?: number;
  /** This times the parameter is added to its gradient. @default 0 */
  weightDecay?: number;
  /** Whether to divide by the largest average of the square so far. @default false */
  amsgrad?: boolean;
}

export interface AdamwOptions extends AdamOptions {
  /** Each step first multiplies the parameter by `1 - lr * weightDecay`. @default 0.01 */
  weightDecay?: number;
}

type Buffer = 'expAvg' | 'expAvgSq' | 'maxExpAvgSq';

interface Settings extends Required<Omit<AdamOptions, 'lr'>> {
  /** Whether the decay shrinks the parameter itself, and stays out of the averages. */
  isDecoupled: boolean;
}

function toBetas(value: unknown): number[] {
  const betas = value === undefined ? [0.9, 0.999] : toList(value, 'betas', toNumber);
  if (betas.length === 2 && betas.every((beta) => beta >= 0 && beta < 1)) return betas;
  return fail('ERR_ND_VALUE', `betas must be two numbers from 0 to below 1, got ${show(betas)}`);
}

/** Starts from the nearer end, so that a `kept` of 0 gives `latest` exactly. */
function updateAverage(average: NDArray, latest: NDArray, kept: number): void {
  const gap = latest.subtract(average);
  if (kept > 0.5) average.add(gap.multiply(1 - kept), { out: average });
  else latest.subtract(gap.multiply(kept), { out: average });
}

function adamRule({ betas, eps, weightDecay, amsgrad, isDecoupled }: Settings): Rule<Buffer> {
  const [beta1, beta2] = betas;
  const decaysGradient = weightDecay !== 0 && !isDecoupled;
  const decaysValue = weightDecay !== 0 && isDecoupled;
  return {
    buffers: amsgrad ? ['expAvg', 'expAvgSq', 'maxExpAvgSq'] : ['expAvg', 'expAvgSq'],
    begin(lr, step, cast) {
      // The averages start from zero, so early on they are too small by this factor.
      const bias = (beta: number): NDArray => power(beta, step).negative().add(1);
      const stepSize = cast(lr.divide(bias(beta1)));
      const rootOfBias = cast(bias(beta2).sqrt());
      const shrinkage = decaysValue ? cast(lr.multiply(-weightDecay).add(1)) : undefined;
      return (value, given, { expAvg, expAvgSq, maxExpAvgSq }) => {
        const gradient = decaysGradient ? given.add(value.multiply(weightDecay)) : given;
        updateAverage(expAvg, gradient, beta1);
        const latestSquare = gradient.multiply(1 - beta2).multiply(gradient);
        expAvgSq.multiply(beta2).add(latestSquare, { out: expAvgSq });
        const square = amsgrad ? maxExpAvgSq.maximum(expAvgSq, { out: maxExpAvgSq }) : expAvgSq;
        const divisor = square.sqrt().divide(rootOfBias).add(eps);
        const start = shrinkage ? value.multiply(shrinkage) : value;
        return start.subtract(expAvg.multiply(stepSize).divide(divisor));
      };
    },
  };
}

function makeAdam<P>(
  params: P,
  options: AdamOptions | undefined,
  isDecoupled: boolean,
): Optimizer<P> {
  const given = readOptions(options, ['lr', 'betas', 'eps', 'weightDecay', 'amsgrad']);
  const rule = adamRule({
    betas: toBetas(given.betas),
    eps: toNonNegative(given.eps, 'eps', 1e-8),
    weightDecay: toNonNegative(given.weightDecay, 'weightDecay', isDecoupled ? 0.01 : 0),
    amsgrad: toBoolean(given.amsgrad, 'amsgrad', false),
    isDecoupled,
  });
  return new RuleOptimizer(params, toNonNegative(given.lr, 'lr', 1e-3), rule);
}

/**
 * Adam, as `torch.optim.Adam`. `params` is a float array, or lists and plain objects of them, which
 * `step` updates in place.
 * @example const params = { w: nd.array([1, 2]) };
 * const optimizer = nd.optim.adam(params, { lr: 0.1 });
 * optimizer.step(nd.grad(({ w }) => w.square().sum())(params));
 * params.w // => [0.9000…, 1.9000…]
 */
export const adam = op(
  'optim.adam',
  <P>(params: Trainable<P>, options?: AdamOptions): Optimizer<P> =>
    makeAdam<P>(params, options, false),
);

/**
 * As `adam`, but the decay shrinks the parameters and stays out of the averages, as in
 * `torch.optim.AdamW`.
 * @example const w = nd.array([4, 8]);
 * nd.optim.adamw(w, { lr: 0.5, weightDecay: 0.5 }).step([0, 0]);
 * w // => [3, 6]
 */
export const adamw = op(
  'optim.adamw',
  <P>(params: Trainable<P>, options?: AdamwOptions): Optimizer<P> =>
    makeAdam<P>(params, options, true),
);
