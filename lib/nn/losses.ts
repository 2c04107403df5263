// The losses that compare each element with its target.

import type { DTypeInfo } from '../core/dtype.js';
import { fail, showShape } from '../core/errors.js';
import type { ArrayLike, NDArray } from '../core/ndarray.js';
import { quotientOf, workingFloat } from '../core/promotion.js';
import { broadcastsTo } from '../core/shape.js';
import type { View } from '../core/view.js';
import { wrap } from '../memory/scope.js';
import type { FloatResult } from '../ops/models/lanes.js';
import { readOptions, toPositive } from '../ops/support/arguments.js';
import { ADD, choose, MULTIPLY, SUBTRACT } from '../primitives/elementwise/common.js';
import { elementwise } from '../primitives/elementwise/define.js';
import { scalarView } from '../primitives/support/constants.js';
import { op } from '../runtime/op.js';
import { toRealView } from './layer-arguments.js';
import { type LossOptions, reduceLosses, toLossReduction } from './loss-reduction.js';

export interface HuberLossOptions extends LossOptions {
  /** The size of error at which the loss turns from quadratic to linear. @default 1 */
  delta?: number;
}

/** Gives the loss of each element, in `dtype`. */
type Formula = (x: View, target: View, dtype: DTypeInfo) => View;

const CLIP = elementwise('clip');
const LESS = elementwise('less');
const NEGATIVE = elementwise('negative');
const SOFTPLUS = elementwise('softplus');
const SQUARED_DIFFERENCE = elementwise('squaredDifference');

function lossOf(formula: Formula, x: unknown, target: unknown, reduction: unknown): View {
  const chosen = toLossReduction(reduction);
  const source = toRealView(x, 'the input');
  const wanted = toRealView(target, 'the target');
  // Broadcasting both ways would compare `[n, 1]` with `[n]` as a square, which nobody means.
  if (!broadcastsTo(wanted.shape, source.shape)) {
    const shapes = `${showShape(wanted.shape)} does not broadcast to an input of shape ${showShape(source.shape)}`;
    fail('ERR_ND_SHAPE', `a target of shape ${shapes}`);
  }
  const losses = formula(source, wanted, workingFloat(source.dtype));
  return reduceLosses(losses, chosen, quotientOf(source.dtype));
}

const squaredError: Formula = (x, target, dtype) => SQUARED_DIFFERENCE([x, target], { dtype });

/**
 * The squared error, `(x - target)²`. `target` must broadcast to the shape of `x`.
 * @example nd.nn.mseLoss([1, 2], [0, 5]) // => 5
 */
export const mseLoss = op(
  'nn.mseLoss',
  <X extends ArrayLike>(x: X, target: ArrayLike, options?: LossOptions): NDArray<FloatResult<X>> =>
    wrap(lossOf(squaredError, x, target, readOptions(options, ['reduction']).reduction)),
);

/** With the error clipped to `c`, both pieces are `c * (error - c / 2)`. */
function huberError(delta: number): Formula {
  return (x, target, dtype) => {
    const error = SUBTRACT([x, target], { dtype });
    const clipped = CLIP([error, scalarView(-delta, dtype), scalarView(delta, dtype)], { dtype });
    const half = MULTIPLY([clipped, scalarView(0.5, dtype)], { dtype });
    return MULTIPLY([clipped, SUBTRACT([error, half], { dtype })], { dtype });
  };
}

/**
 * Half the squared error where its size is below `delta`, and `delta * (|error| - delta / 2)`
 * elsewhere. `target` must broadcast to the shape of `x`.
 * @example nd.nn.huberLoss([0.5, 3], [0, 0], { reduction: 'none' }) // => [0.125, 2.5]
 */
export const huberLoss = op(
  'nn.huberLoss',
  <X extends ArrayLike>(
    x: X,
    target: ArrayLike,
    options?: HuberLossOptions,
  ): NDArray<FloatResult<X>> => {
    const { delta = 1, reduction } = readOptions(options, ['delta', 'reduction']);
    return wrap(lossOf(huberError(toPositive(delta, 'delta')), x, target, reduction));
  },
);

/**
 * `(1 - target) x + softplus(-x)` for a positive `x`, and its equal `-target x + softplus(x)` for
 * the rest, so that the terms never cancel. Unlike a form with `abs`, each has the right slope at 0.
 */
const logisticError: Formula = (x, target, dtype) => {
  const isPositive = LESS([scalarView(0, dtype), x], { dtype });
  const linear = MULTIPLY([SUBTRACT([isPositive, target], { dtype }), x], { dtype });
  const lowered = choose(isPositive, NEGATIVE([x], { dtype }), x, dtype);
  return ADD([linear, SOFTPLUS([lowered], { dtype })], { dtype });
};

/**
 * `-target log(p) - (1 - target) log(1 - p)`, where `p` is `sigmoid(logits)`, without overflow.
 * `target` holds probabilities, and must broadcast to the shape of `logits`.
 * @example nd.nn.binaryCrossEntropyWithLogits([0, 1000], [1, 0], { reduction: 'none' }) // => [0.6931…, 1000]
 */
export const binaryCrossEntropyWithLogits = op(
  'nn.binaryCrossEntropyWithLogits',
  <X extends ArrayLike>(
    logits: X,
    target: ArrayLike,
    options?: LossOptions,
  ): NDArray<FloatResult<X>> =>
    wrap(lossOf(logisticError, logits, target, readOptions(options, ['reduction']).reduction)),
);
