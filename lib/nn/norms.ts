import { dtypes } from '../core/dtype.js';
import { fail, showShape } from '../core/errors.js';
import type { ArrayLike, NDArray } from '../core/ndarray.js';
import { quotientOf, workingFloat } from '../core/promotion.js';
import { type Shape, sameShape } from '../core/shape.js';
import type { View } from '../core/view.js';
import { wrap } from '../memory/scope.js';
import type { FloatResult } from '../ops/models/lanes.js';
import { readOptions, toInteger, toNumber } from '../ops/support/arguments.js';
import { ADD, DIVIDE, MULTIPLY, SUBTRACT } from '../primitives/elementwise/common.js';
import { elementwise } from '../primitives/elementwise/define.js';
import {
  GROUP_NORM,
  LAYER_NORM,
  type LaneNorm,
  type Norm,
  RMS_NORM,
} from '../primitives/nn/norms.js';
import { scalarView } from '../primitives/support/constants.js';
import type { Layout } from '../primitives/support/layout.js';
import type { Apply } from '../primitives/support/primitive.js';
import { reshaped } from '../primitives/support/views.js';
import { op } from '../runtime/op.js';
import { toLayout } from './geometry.js';
import { type LayoutOptions, toRealView } from './layer-arguments.js';

export interface NormOptions {
  /** What the normalized values are multiplied by. @default Ones */
  weight?: ArrayLike;
  /** What is added to them last. @default Zeros */
  bias?: ArrayLike;
  /** A small number to add to the variance. @default 1e-5 */
  epsilon?: number;
}

export interface RmsNormOptions extends NormOptions {
  /** A small number to add to the mean square. @default The spacing at 1: 2^-23, or 2^-52 for a float64 result */
  epsilon?: number;
}

export interface ChannelNormOptions extends NormOptions, LayoutOptions {}

const NORM_OPTIONS = ['weight', 'bias', 'epsilon'] as const;
const USUAL_EPSILON = 1e-5;

const SQRT = elementwise('sqrt');

function toEpsilon(value: unknown, fallback: number): number {
  const epsilon = value === undefined ? fallback : toNumber(value, 'epsilon');
  if (epsilon >= 0 && epsilon < Infinity) return epsilon;
  return fail('ERR_ND_VALUE', `epsilon must be finite and not negative, got ${epsilon}`);
}

function toOptional(value: unknown, what: string): View | undefined {
  return value === undefined ? undefined : toRealView(value, what);
}

/** Each array in `named` that is given must have `shape`, which is the `part` of `x`. */
function requireShapes(
  x: View,
  part: string,
  shape: Shape,
  named: Record<string, View | undefined>,
): void {
  for (const what in named) {
    const found = named[what]?.shape ?? shape;
    if (sameShape(found, shape)) continue;
    const needed = `${showShape(shape)}, the ${part} of an input of shape ${showShape(x.shape)}`;
    fail('ERR_ND_SHAPE', `${what} has shape ${showShape(found)}, but needs ${needed}`);
  }
}

/** The inputs of a norm's primitive, and the attributes that every norm has. */
function callOf(
  x: View,
  weight: View | undefined,
  bias: View | undefined,
  epsilon: number,
): [View[], Norm] {
  const inputs = [x, weight, bias].filter((each) => each !== undefined);
  return [inputs, { epsilon, hasWeight: weight !== undefined, hasBias: bias !== undefined }];
}

function normalizeLanes(
  norm: Apply<LaneNorm>,
  x: View,
  options: NormOptions,
  usualEpsilon: number,
): View {
  const weight = toOptional(options.weight, 'weight');
  const bias = toOptional(options.bias, 'bias');
  const laneRank = Math.min((weight ?? bias)?.rank || 1, x.rank);
  requireShapes(x, 'last axes', x.shape.slice(-laneRank), { weight, bias });
  const [inputs, shared] = callOf(x, weight, bias, toEpsilon(options.epsilon, usualEpsilon));
  return norm(inputs, { ...shared, laneRank });
}

/**
 * `(x - mean) / sqrt(variance + epsilon) * weight + bias`, over the last axis, or over as many of
 * the last axes as `weight` or `bias` has.
 * @example nd.nn.layerNorm([[1, 3]], { weight: [2, 3], bias: [0, 1], epsilon: 0 }) // => [[-2, 4]]
 */
export const layerNorm = op(
  'nn.layerNorm',
  <X extends ArrayLike>(x: X, options?: NormOptions): NDArray<FloatResult<X>> => {
    const given = readOptions(options, NORM_OPTIONS);
    return wrap(normalizeLanes(LAYER_NORM, toRealView(x, 'the input', 1), given, USUAL_EPSILON));
  },
);

/**
 * `x / sqrt(mean(x²) + epsilon) * weight + bias`, over the last axis, or over as many of the last
 * axes as `weight` or `bias` has.
 * @example nd.nn.rmsNorm([[2, -2]], { weight: [1, 3], epsilon: 0 }) // => [[1, -3]]
 */
export const rmsNorm = op(
  'nn.rmsNorm',
  <X extends ArrayLike>(x: X, options?: RmsNormOptions): NDArray<FloatResult<X>> => {
    const given = readOptions(options, NORM_OPTIONS);
    const source = toRealView(x, 'the input', 1);
    const usualEpsilon = workingFloat(source.dtype) === dtypes.float32 ? 2 ** -23 : 2 ** -52;
    return wrap(normalizeLanes(RMS_NORM, source, given, usualEpsilon));
  },
);

const channelAxis = ({ rank }: View, layout: Layout): number => (layout === 'NCHW' ? 1 : rank - 1);

/**
 * Layer norm over each of `groups` groups of adjacent channels, for each item of `[N, C, …]`.
 * `weight` and `bias` have an element for each channel.
 * @example nd.nn.groupNorm([[1, 3, 9, 5]], 2, { bias: [0, 0, 0, 7], epsilon: 0 }) // => [[-1, 1, 1, 6]]
 */
export const groupNorm = op(
  'nn.groupNorm',
  <X extends ArrayLike>(
    x: X,
    groups: number,
    options?: ChannelNormOptions,
  ): NDArray<FloatResult<X>> => {
    const given = readOptions(options, [...NORM_OPTIONS, 'layout']);
    const layout = toLayout(given.layout);
    const count = toInteger(groups, 'groups');
    const source = toRealView(x, 'the input', 2);
    const channels = source.shape[channelAxis(source, layout)];
    if (count < 1 || channels % count !== 0) {
      const whole = `the ${channels} channels of an input of shape ${showShape(source.shape)}`;
      fail(
        count < 1 ? 'ERR_ND_VALUE' : 'ERR_ND_SHAPE',
        `cannot split ${whole} into ${count} groups`,
      );
    }
    const weight = toOptional(given.weight, 'weight');
    const bias = toOptional(given.bias, 'bias');
    requireShapes(source, 'channels', [channels], { weight, bias });
    const [inputs, shared] = callOf(source, weight, bias, toEpsilon(given.epsilon, USUAL_EPSILON));
    return wrap(GROUP_NORM(inputs, { ...shared, groups: count, layout }));
  },
);

/**
 * `(x - mean) / sqrt(variance + epsilon) * weight + bias` for `[N, C, …]`, with statistics that are
 * given, as at inference. The other four arrays have an element for each channel.
 * @example nd.nn.batchNorm([[3, 5], [1, 1]], [1, 1], [1, 4], { epsilon: 0 }) // => [[2, 2], [0, 0]]
 */
export const batchNorm = op(
  'nn.batchNorm',
  <X extends ArrayLike>(
    x: X,
    mean: ArrayLike,
    variance: ArrayLike,
    options?: ChannelNormOptions,
  ): NDArray<FloatResult<X>> => {
    const given = readOptions(options, [...NORM_OPTIONS, 'layout']);
    const source = toRealView(x, 'the input', 2);
    const axis = channelAxis(source, toLayout(given.layout));
    const lists = {
      mean: toRealView(mean, 'mean'),
      variance: toRealView(variance, 'variance'),
      weight: toOptional(given.weight, 'weight'),
      bias: toOptional(given.bias, 'bias'),
    };
    requireShapes(source, 'channels', [source.shape[axis]], lists);

    const dtype = workingFloat(source.dtype);
    const working = { dtype };
    const epsilon = scalarView(toEpsilon(given.epsilon, USUAL_EPSILON), dtype);
    const { weight = scalarView(1, dtype), bias = scalarView(0, dtype) } = lists;
    const deviation = SQRT([ADD([lists.variance, epsilon], working)], working);
    const scale = DIVIDE([weight, deviation], working);
    const shift = SUBTRACT([bias, MULTIPLY([lists.mean, scale], working)], working);

    // Two elementwise steps on the input, which fuse with what comes before and after.
    const spread = source.shape.slice(axis).map((size, at) => (at === 0 ? size : 1));
    const scaled = MULTIPLY([source, reshaped(scale, spread)], working);
    return wrap(ADD([scaled, reshaped(shift, spread)], { dtype, as: quotientOf(source.dtype) }));
  },
);
