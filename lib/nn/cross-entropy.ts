import { dtypes } from '../core/dtype.js';
import { fail, showShape } from '../core/errors.js';
import type { ArrayLike, NDArray } from '../core/ndarray.js';
import { quotientOf, workingFloat } from '../core/promotion.js';
import { sameShape } from '../core/shape.js';
import type { View } from '../core/view.js';
import { wrap } from '../memory/scope.js';
import type { FloatResult } from '../ops/models/lanes.js';
import { readOptions, toInteger, toNumber } from '../ops/support/arguments.js';
import { ADD, choose, MULTIPLY, NOT_EQUAL } from '../primitives/elementwise/common.js';
import { GATHER_IN_LANES } from '../primitives/indexing/gather.js';
import { LOG_SOFTMAX } from '../primitives/models/softmax.js';
import { SUM } from '../primitives/reductions/sum.js';
import { scalarView } from '../primitives/support/constants.js';
import { castTo } from '../primitives/support/copy.js';
import { withNewAxes, withoutAxes } from '../primitives/support/views.js';
import { op } from '../runtime/op.js';
import { toRealView } from './layer-arguments.js';
import { type LossOptions, reduceLosses, toLossReduction } from './loss-reduction.js';

export interface CrossEntropyOptions extends LossOptions {
  /** The share, from 0 to 1, of each target that is spread evenly over the classes. @default 0 */
  labelSmoothing?: number;
  /** A label whose loss is 0, and which a mean does not count. @default -100 */
  ignoreIndex?: number;
}

/** The log probability of each class, and how the targets are smoothed. */
interface Prediction {
  readonly logs: View;
  /** The axis of the classes. */
  readonly axis: number;
  readonly smoothing: number;
}

function toSmoothing(value: unknown): number {
  const share = value === undefined ? 0 : toNumber(value, 'labelSmoothing');
  if (share >= 0 && share <= 1) return share;
  return fail('ERR_ND_VALUE', `labelSmoothing must be from 0 to 1, got ${share}`);
}

function sumOverClasses(x: View, axis: number): View {
  return SUM([x], { axes: [axis], keepdims: false, dtype: x.dtype });
}

function lossesOfProbabilities({ logs, axis, smoothing }: Prediction, probabilities: View): View {
  const { dtype, shape } = logs;
  let weights = MULTIPLY([probabilities, scalarView(smoothing - 1, dtype)], { dtype });
  if (smoothing > 0)
    weights = ADD([weights, scalarView(-smoothing / shape[axis], dtype)], { dtype });
  return sumOverClasses(MULTIPLY([weights, logs], { dtype }), axis);
}

function lossesOfLabels(
  { logs, axis, smoothing }: Prediction,
  labels: View,
  isCounted: View,
): View {
  const { dtype, shape } = logs;
  const times = (x: View, factor: number): View =>
    MULTIPLY([x, scalarView(factor, dtype)], { dtype });
  const classes = withNewAxes(choose(isCounted, labels, scalarView(0, labels.dtype)), [axis]);
  const picked = GATHER_IN_LANES([logs, classes], { axis, mode: 'nonNegative' });
  let losses = times(withoutAxes(picked, [axis]), smoothing - 1);
  // Without smoothing this term must be left out, since a masked class would make it NaN.
  if (smoothing > 0) {
    losses = ADD([losses, times(sumOverClasses(logs, axis), -smoothing / shape[axis])], { dtype });
  }
  return choose(isCounted, losses, scalarView(0, dtype));
}

/** Whether `labels` holds a probability for each class, and not the number of one. */
function areProbabilities(labels: View, logits: View, axis: number): boolean {
  if (sameShape(labels.shape, logits.shape)) return true;
  const items = logits.shape.toSpliced(axis, 1);
  if (!sameShape(labels.shape, items)) {
    const shapes = `${showShape(labels.shape)}, but logits of shape ${showShape(logits.shape)}`;
    const needed = `${showShape(items)}, or their own shape for probabilities`;
    fail('ERR_ND_SHAPE', `labels have shape ${shapes} need ${needed}`);
  }
  if (labels.dtype.kind === 'bool') fail('ERR_ND_DTYPE', 'labels must be integers, got bool');
  return false;
}

/**
 * Minus the log of the probability that the softmax of `logits` gives to each label. `logits` is
 * `[C]` or `[N, C, …]`. `labels` holds class numbers, in that shape without `C`, or the probability
 * of each class, in the same shape.
 * @example nd.nn.crossEntropy([[0, 0], [0, 1000]], [1, 0], { reduction: 'none' }) // => [0.6931…, 1000]
 * nd.nn.crossEntropy([[0, 1000]], [[0.25, 0.75]]) // => 250
 */
export const crossEntropy = op(
  'nn.crossEntropy',
  <X extends ArrayLike>(
    logits: X,
    labels: ArrayLike,
    options?: CrossEntropyOptions,
  ): NDArray<FloatResult<X>> => {
    const given = readOptions(options, ['reduction', 'labelSmoothing', 'ignoreIndex']);
    const { ignoreIndex = -100 } = given;
    const ignored = toInteger(ignoreIndex, 'ignoreIndex');
    const reduction = toLossReduction(given.reduction);
    const smoothing = toSmoothing(given.labelSmoothing);
    const source = toRealView(logits, 'logits', 1);
    const targets = toRealView(labels, 'labels');
    const axis = Math.min(1, source.rank - 1);
    const isSoft = areProbabilities(targets, source, axis);
    if (isSoft && ignored >= 0) {
      fail('ERR_ND_ARGUMENT', `ignoreIndex is ${ignored}, but the labels are probabilities`);
    }
    if (source.shape[axis] === 0) {
      fail('ERR_ND_SHAPE', `logits of shape ${showShape(source.shape)} have no classes`);
    }

    const logs = LOG_SOFTMAX([castTo(source, workingFloat(source.dtype))], { axes: [axis] });
    const prediction = { logs, axis, smoothing };
    const as = quotientOf(source.dtype);
    if (isSoft)
      return wrap(reduceLosses(lossesOfProbabilities(prediction, targets), reduction, as));
    // In the labels' own dtype, -100 could wrap around to a class.
    const dtype = dtypes.float64;
    const isCounted = NOT_EQUAL([targets, scalarView(ignored, dtype)], { dtype });
    return wrap(
      reduceLosses(lossesOfLabels(prediction, targets, isCounted), reduction, as, isCounted),
    );
  },
);
