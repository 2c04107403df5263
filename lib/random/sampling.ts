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
import { rampView } from '../ops/creation/ranges.js';
import { take } from '../ops/indexing/take.js';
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
import { writableViewOf } from '../ops/support/output.js';
import { copyInto } from '../primitives/support/assign.js';
import { scalarView } from '../primitives/support/constants.js';
import { castTo, copyOf } from '../primitives/support/copy.js';
import { allocate } from '../runtime/emit.js';
import { kernel } from '../runtime/kernel.js';
import { INTEGERS } from './distributions.js';
import type { ChoiceOptions, ShuffleOptions } from './options.js';
import { drawOp, type Stream } from './stream.js';

const SHUFFLE = kernel('randomShuffle');
const DISTINCT = kernel('randomDistinct');
const WEIGHTED = kernel('randomWeighted');

function shuffledIndices(stream: Stream, count: number): View {
  return stream.draw(SHUFFLE, rampView(count, 0, 1, dtypes.int64), []);
}

function shuffledSlices(stream: Stream, view: View, axis: number): NDArray {
  return take(wrap(view), wrap(shuffledIndices(stream, view.shape[axis])), { axis });
}

export const permutation = drawOp('permutation', 2, (stream, [x, options]): NDArray => {
  const { axis = 0 } = readOptions(options as ShuffleOptions, ['axis']);
  const view = toView(x);
  const along = toAxis(axis, Math.max(view.rank, 1));
  if (view.rank === 0) return wrap(shuffledIndices(stream, toCount(x, 'the size')));
  if (view.rank === 1) return wrap(stream.draw(SHUFFLE, copyOf(view), []));
  return shuffledSlices(stream, view, along);
});

export const shuffle = drawOp('shuffle', 2, (stream, [x, options]): void => {
  const { axis = 0 } = readOptions(options as ShuffleOptions, ['axis']);
  const view = types.isTypedArray(x) ? toView(x) : writableViewOf(x, 'the array');
  const along = toAxis(axis, view.rank);
  if (view.size === 0) return;
  if (view.rank === 1) stream.draw(SHUFFLE, view, []);
  else copyInto(view, toView(shuffledSlices(stream, view, along)));
});

function drawWeighted(
  stream: Stream,
  picks: View,
  size: bigint,
  p: unknown,
  replaces: boolean,
): View {
  const chances = toView(p);
  requireReal(chances.dtype, 'p');
  if (chances.rank !== 1 || BigInt(chances.size) !== size) {
    fail('ERR_ND_SHAPE', `p must have shape [${size}], got ${showShape(chances.shape)}`);
  }
  // How far from 1 the probabilities may sum.
  const tolerance = Math.sqrt(floatLimitsOf(quotientOf(chances.dtype)).eps);
  const inputs = [castTo(chances, dtypes.float64)];
  return stream.draw(WEIGHTED, picks, inputs, [tolerance, Number(replaces)]);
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
  const picks = allocate(shape, dtypes.int64);
  if (p !== null) return drawWeighted(stream, picks, size, p, replaces);
  const population = scalarView(size, dtypes.int64);
  if (!replaces) return stream.draw(DISTINCT, picks, [population], [Number(shuffles)]);
  return stream.draw(INTEGERS, picks, [scalarView(0, dtypes.int64), population], [0]);
}

export const choice = drawOp('choice', 3, (stream, [a, ...rest]): NDArray => {
  const [[shape = []], options] = splitOptions<ChoiceOptions>(rest, 1);
  const given = readOptions(options, ['replace', 'p', 'axis', 'shuffle']);
  const view = toView(a);
  const axis = toAxis(given.axis ?? 0, Math.max(view.rank, 1));
  const size = BigInt(view.rank === 0 ? toWhole(a, 'the population') : view.shape[axis]);
  const indices = wrap(drawIndices(stream, size, toShape(shape), given));
  return view.rank === 0 ? indices : take(wrap(view), indices, { axis });
});
