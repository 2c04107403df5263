import { dtypes } from '../core/dtype.js';
import { fail, showShape } from '../core/errors.js';
import type { ArrayLike, NDArray } from '../core/ndarray.js';
import { quotientOf, workingFloat } from '../core/promotion.js';
import { asPlainInteger, broadcastsTo } from '../core/shape.js';
import type { View } from '../core/view.js';
import { wrap } from '../memory/scope.js';
import type { FloatResult } from '../ops/models/lanes.js';
import { readOptions, toBoolean, toPositive } from '../ops/support/arguments.js';
import { rampView } from '../primitives/creation/ranges.js';
import { ADD, MULTIPLY, SUBTRACT } from '../primitives/elementwise/common.js';
import { elementwise } from '../primitives/elementwise/define.js';
import { STACK } from '../primitives/shape/concatenate.js';
import { scalarView } from '../primitives/support/constants.js';
import { reshaped, sliced } from '../primitives/support/views.js';
import { op } from '../runtime/op.js';
import { toRealView } from './layer-arguments.js';

export interface RopeOptions {
  /** Pair `i` turns by `position * base ** (-2 * i / depth)` radians. @default 10000 */
  base?: number;
  /**
   * Whether a pair is two neighbours, as in GPT-J, or elements `depth / 2` apart, as in Llama.
   * @default false
   */
  interleaved?: boolean;
}

const POWER = elementwise('power');
const COS = elementwise('cos');
const SIN = elementwise('sin');

/** The positions with the rank of `x`. Their last axis is the length, and the others lead. */
function alignedWith(x: View, positions: View): View {
  const { shape, rank } = positions;
  const vectors = x.shape.slice(0, -1);
  const missing = vectors.length - rank;
  if (rank > 0 && missing >= 0) {
    const aligned = shape.toSpliced(rank - 1, 0, ...new Array<number>(missing).fill(1));
    // One position for a whole sequence would be a mistake, unless every axis is spelt out.
    const hasLength = shape.at(-1) === vectors.at(-1) || (missing === 0 && rank > 1);
    if (hasLength && broadcastsTo(aligned, vectors)) return reshaped(positions, [...aligned, 1]);
  }
  const shapes = `${showShape(shape)} do not suit an input of shape ${showShape(x.shape)}`;
  return fail('ERR_ND_SHAPE', `positions of shape ${shapes}`);
}

/** In float64, since float32 would lose the fraction of a turn at a late position. */
function anglesAt(positions: View, pairs: number, base: number): View {
  const dtype = dtypes.float64;
  const exponents = rampView(pairs, 0, -1 / Math.max(pairs, 1), dtype);
  return MULTIPLY([positions, POWER([scalarView(base, dtype), exponents], { dtype })], { dtype });
}

/**
 * Rotary position embedding of `[…, length, depth]`: pairs of elements are turned by angles that grow
 * with the position. `positions` is `[length]` or `[batch, length]`, or it has all the axes of `x`
 * but the last, and broadcasts to them.
 * @example nd.nn.rope([[1, 0], [1, 0]], [0, 1]) // => [[1, 0], [0.5403…, 0.8414…]]
 */
export const rope = op(
  'nn.rope',
  <X extends ArrayLike>(
    x: X,
    positions: ArrayLike,
    options?: RopeOptions,
  ): NDArray<FloatResult<X>> => {
    const { base = 10000, interleaved } = readOptions(options, ['base', 'interleaved']);
    const areNeighbours = toBoolean(interleaved, 'interleaved', false);
    const source = toRealView(x, 'the input', 2);
    const last = source.rank - 1;
    if (source.shape[last] % 2 !== 0) {
      fail('ERR_ND_SHAPE', `the last axis must be even, got shape ${showShape(source.shape)}`);
    }
    const pairs = asPlainInteger(source.shape[last] / 2);
    const aligned = alignedWith(source, toRealView(positions, 'positions'));
    const angles = anglesAt(aligned, pairs, toPositive(base, 'base'));

    const dtype = workingFloat(source.dtype);
    const [cos, sin] = [COS, SIN].map((f) => f([angles], { dtype: angles.dtype, as: dtype }));
    const [first, second] = [0, 1].map((which) =>
      areNeighbours
        ? sliced(source, last, which, pairs, 2)
        : sliced(source, last, which * pairs, pairs),
    );
    const times = (a: View, b: View): View => MULTIPLY([a, b], { dtype });
    const turned = [
      SUBTRACT([times(first, cos), times(second, sin)], { dtype }),
      ADD([times(second, cos), times(first, sin)], { dtype }),
    ];
    const axis = areNeighbours ? last + 1 : last;
    return wrap(reshaped(STACK(turned, { axis, dtype: quotientOf(source.dtype) }), source.shape));
  },
);
