import { fail } from '../core/errors.js';
import { where } from '../ops/elementwise/where.js';
import { readOptions, toBoolean, toNonNegative } from '../ops/support/arguments.js';
import { op } from '../runtime/op.js';
import { type Optimizer, RuleOptimizer } from './optimizer.js';
import type { Trainable } from './parameters.js';
import type { Rule } from './rule.js';

export interface SgdOptions {
  /** The learning rate. @default 0.001 */
  lr?: number;
  /** The share of the last step's velocity that is kept. @default 0 */
  momentum?: number;
  /** The share of each gradient after the first that is left out of the velocity. @default 0 */
  dampening?: number;
  /** Whether to use Nesterov's momentum, which needs a `momentum` and no `dampening`. @default false */
  nesterov?: boolean;
  /** This times the parameter is added to its gradient. @default 0 */
  weightDecay?: number;
}

type Settings = Required<Omit<SgdOptions, 'lr'>>;

function sgdRule({ momentum, dampening, nesterov, weightDecay }: Settings): Rule<'momentumBuffer'> {
  return {
    buffers: momentum === 0 ? [] : ['momentumBuffer'],
    begin(lr, step, cast) {
      const rate = cast(lr);
      const share = dampening === 0 ? undefined : cast(where(step.equal(1), 1, 1 - dampening));
      return (value, given, { momentumBuffer: velocity }) => {
        const gradient = weightDecay === 0 ? given : given.add(value.multiply(weightDecay));
        if (momentum === 0) return value.subtract(gradient.multiply(rate));
        const push = share ? gradient.multiply(share) : gradient;
        velocity.multiply(momentum).add(push, { out: velocity });
        const direction = nesterov ? gradient.add(velocity.multiply(momentum)) : velocity;
        return value.subtract(direction.multiply(rate));
      };
    },
  };
}

/**
 * Stochastic gradient descent, as `torch.optim.SGD`. `params` is a float array, or lists and plain
 * objects of them, which `step` updates in place.
 * @example const w = nd.array([1, 2]);
 * nd.optim.sgd(w, { lr: 0.5 }).step([2, -2]);
 * w // => [0, 3]
 */
export const sgd = op(
  'optim.sgd',
  <P>(params: Trainable<P>, options?: SgdOptions): Optimizer<P> => {
    const given = readOptions(options, ['lr', 'momentum', 'dampening', 'nesterov', 'weightDecay']);
    const momentum = toNonNegative(given.momentum, 'momentum', 0);
    const dampening = toNonNegative(given.dampening, 'dampening', 0);
    const nesterov = toBoolean(given.nesterov, 'nesterov', false);
    const weightDecay = toNonNegative(given.weightDecay, 'weightDecay', 0);
    if (nesterov && (momentum === 0 || dampening !== 0)) {
      const fault = `got momentum ${momentum} and dampening ${dampening}`;
      fail('ERR_ND_VALUE', `nesterov needs a momentum and no dampening, ${fault}`);
    }
    const rule = sgdRule({ momentum, dampening, nesterov, weightDecay });
    return new RuleOptimizer<P>(params, toNonNegative(given.lr, 'lr', 1e-3), rule);
  },
);
