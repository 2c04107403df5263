// Drawing from the elements of an array.

import { types } from 'node:util';
import { dtypes, requireReal } from '../core/dtype.js';
import { fail, showShape } from '../core/errors.js';
import { floatLimitsOf } from '../core/floats.js';
import type { NDArray } from '../core/ndarray.js';
import { quotientOf } from '../core/promotion.js';
import { type Shape, sizeOf } from '../core/shape.js';
import type { View } from '../core/view.js';
import { wrap } from '../memory/scope.js';
import {
  readOptions,
  splitOptions,
  toAxis,
  toBoolean,
  toCount,
  toShape,
  toWhole,
} from '../ops/support/arguments.js';
import { toView } from '../ops/support/convert.js';
import { resultOf, toOut, writableViewOf } from '../ops/support/output.js';
import { rampView } from '../primitives/creation/ranges.js';
import { takeSlices } from '../primitives/indexing/gather.js';
import { DRAW } from '../primitives/random/draw.js';
import { SHUFFLE } from '../primitives/random/shuffle.js';
import type { Stream } from '../primitives/random/stream.js';
import { copyInto } from '../primitives/support/assign.js';
import { scalarView } from '../primitives/support/constants.js';
import { CAST, castTo, densify } from '../primitives/support/copy.js';
import { movedAxis, reshaped } from '../primitives/support/views.js';
import { drawOp } from './draw-op.js';
import type { ChoiceOptions, PermutedOptions, ShuffleOptions } from './options.js';

function shuffledIndices(stream: Stream, count: number): View {
  const indices = rampView(count, 0, 1, dtypes.int64);
  return SHUFFLE([indices], { stream }, indices);
}

function shuffledSlices(stream: Stream, view: View, axis: number): View {
  return takeSlices(view, shuffledIndices(stream, view.shape[axis]), axis);
}

export const permutation = drawOp('permutation', 2, (stream, [x, options]): NDArray => {
  const { axis = 0 } = readOptions(options as ShuffleOptions, ['axis']);
  const view = toView(x);
  const along = toAxis(axis, Math.max(view.rank, 1));
  if (view.rank === 0) return wrap(shuffledIndices(stream, toCount(x, 'the size')));
  if (view.rank === 1) return wrap(SHUFFLE([view], { stream }));
  return wrap(shuffledSlices(stream, view, along));
});

export const shuffle = drawOp('shuffle', 2, (stream, [x, options]): void => {
  const { axis = 0 } = readOptions(options as ShuffleOptions, ['axis']);
  const view = types.isTypedArray(x) ? toView(x) : writableViewOf(x, 'the array');
  const along = toAxis(axis, view.rank);
  if (view.size === 0) return;
  if (view.rank === 1) SHUFFLE([view], { stream }, view);
  else copyInto(view, shuffledSlices(stream, view, along));
});

function shuffledLanes(stream: Stream, view: View, axis: unknown): View {
  if (axis === null)
    return reshaped(SHUFFLE([reshaped(view, [view.size])], { stream }), view.shape);
  const [along, last] = [toAxis(axis, view.rank), view.rank - 1];
  return movedAxis(SHUFFLE([movedAxis(view, along, last)], { stream }), last, along);
}

export const permuted = drawOp('permuted', 2, (stream, [x, options]): NDArray => {
  const { axis = null, out } = readOptions(options as PermutedOptions, ['axis', 'out']);
  const target = toOut(out);
  const shuffled = shuffledLanes(stream, toView(x), axis);
  if (target === undefined) return wrap(densify(shuffled));
  return resultOf(out, CAST([shuffled], { dtype: shuffled.dtype }, target));
});

function drawWeighted(
  stream: Stream,
  shape: Shape,
  size: bigint,
  p: unknown,
  replaces: boolean,
): View {
  const chances = toView(p);
  requireReal(chances.dtype, 'p');
  if (chances.rank !== 1 || BigInt(chances.size) !== size) {
    fail('ERR_ND_SHAPE', `p must have shape [${size}], got ${showShape(chances.shape)}`);
  }
  const tolerance = Math.sqrt(floatLimitsOf(quotientOf(chances.dtype)).eps);
  const inputs = [castTo(chances, dtypes.float64)];
  return DRAW(inputs, {
    stream,
    distribution: 'weighted',
    shape,
    dtype: dtypes.int64,
    tolerance,
    replaces,
  });
}

function drawIndices(stream: Stream, size: bigint, shape: Shape, options: ChoiceOptions): View {
  const { p = null } = options;
  const replaces = toBoolean(options.replace, 'replace', true);
  const shuffles = toBoolean(options.shuffle, 'shuffle', true);
  const count = sizeOf(shape);
  if (size < 0n || (size === 0n && count > 0)) {
    fail('ERR_ND_VALUE', `cannot choose from a population of ${size}`);
  }
  if (!replaces && count > size) {
    fail('ERR_ND_VALUE', `cannot take ${count} of ${size} without replacement`);
  }
  if (p !== null) return drawWeighted(stream, shape, size, p, replaces);
  const dtype = dtypes.int64;
  const population = scalarView(size, dtype);
  if (!replaces)
    return DRAW([population], { stream, distribution: 'distinct', shape, dtype, shuffles });
  const bounds = [scalarView(0, dtype), population];
  return DRAW(bounds, { stream, distribution: 'integers', shape, dtype, includesHigh: false });
}

export const choice = drawOp('choice', 3, (stream, [a, ...rest]): NDArray => {
  const [[shape = []], options] = splitOptions<ChoiceOptions>(rest, 1);
  const given = readOptions(options, ['replace', 'p', 'axis', 'shuffle']);
  const view = toView(a);
  const axis = toAxis(given.axis ?? 0, Math.max(view.rank, 1));
  const size = BigInt(view.rank === 0 ? toWhole(a, 'the population') : view.shape[axis]);
  const indices = drawIndices(stream, size, toShape(shape), given);
  return wrap(view.rank === 0 ? indices : takeSlices(view, indices, axis));
});
