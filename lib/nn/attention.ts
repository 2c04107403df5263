import type { DTypeOf, Promote, Results } from '../../types/promotion.js';
import { type DTypeInfo, dtypes, requireReal } from '../core/dtype.js';
import { fail, show, showShape } from '../core/errors.js';
import type { ArrayLike, NDArray } from '../core/ndarray.js';
import { canCastSafely, promoteAll, quotientOf, workingFloat } from '../core/promotion.js';
import { broadcastsTo, checkRank, type Shape } from '../core/shape.js';
import type { View } from '../core/view.js';
import { wrap } from '../memory/scope.js';
import { readOptions, toBoolean, toNumber } from '../ops/support/arguments.js';
import { toView } from '../ops/support/convert.js';
import { ATTENTION } from '../primitives/nn/attention.js';
import { broadcasted, reshaped } from '../primitives/support/views.js';
import { op } from '../runtime/op.js';

export interface AttentionOptions {
  /**
   * It broadcasts to `[..., heads, queries, keys]`. Bools are true for the keys that a query sees, and
   * floats are added to the scaled scores. It may be float64 only if the result is.
   * @default None
   */
  mask?: ArrayLike | undefined;
  /** Whether query `i` sees only the keys up to `i`, beside any mask. @default false */
  causal?: boolean;
  /** What the dot products are multiplied by. @default One over the square root of the depth */
  scale?: number;
}

const headsOf = ({ shape }: View): number => shape.at(-3) ?? 1;

/** The result's axes before the last two, or nothing if the shapes do not fit. */
function leadingShape(q: View, k: View, v: View): Shape | undefined {
  if (Math.min(q.rank, k.rank, v.rank) < 2) return undefined;
  if (q.shape.at(-1) !== k.shape.at(-1) || k.shape.at(-2) !== v.shape.at(-2)) return undefined;
  const rank = Math.max(q.rank, k.rank, v.rank);
  const leading: number[] = [];
  for (let back = rank; back > 2; back--) {
    const [own, ...others] = [q, k, v].map(({ shape }) => shape.at(-back) ?? 1);
    const shared = others[0] === 1 ? others[1] : others[0];
    if (others[1] !== shared && others[1] !== 1) return undefined;
    const fits =
      own === 1 || shared === 1 || own === shared || (back === 3 && own > 0 && own % shared === 0);
    if (!fits) return undefined;
    leading.push(own === 1 ? shared : own);
  }
  return leading;
}

function maskOf(mask: ArrayLike, scores: Shape, dtype: DTypeInfo): View {
  const view = toView(mask);
  const working = workingFloat(dtype);
  // A list of ones and zeros is float64, and adding it to the scores would mask nothing.
  const isAdded = view.dtype.kind === 'float' && canCastSafely(view.dtype, working);
  if (view.dtype !== dtypes.bool && !isAdded) {
    const expected = `bool, or a float no wider than ${working.name}`;
    const mend = `use astype('bool') for ones and zeros, or astype('${working.name}') for numbers to add`;
    fail('ERR_ND_DTYPE', `mask must be ${expected}, got ${view.dtype.name}; ${mend}`);
  }
  if (!broadcastsTo(view.shape, scores)) {
    const shapes = `${showShape(view.shape)} does not broadcast to the scores' ${showShape(scores)}`;
    fail('ERR_ND_SHAPE', `a mask of ${shapes}`);
  }
  return broadcasted(view, scores);
}

/** Splits the heads into `count` groups. With that many heads or one, each group has one. */
function grouped(x: View, count: number): View {
  const groups = Math.min(count, headsOf(x));
  return reshaped(x, [...x.shape.slice(0, -3), groups, headsOf(x) / groups, ...x.shape.slice(-2)]);
}

/**
 * `softmax(scale * q @ k.mT + mask) @ v`, for arrays of `[..., heads, length, depth]`. `k` and `v` may
 * have fewer heads, each of which then serves several neighbours in `q`. A query that sees no key gives
 * zeros. The matrix of scores is never stored.
 * @example const [q, k, v] = [[[0], [0]], [[1], [2]], [[10], [30]]];
 * nd.nn.attention(q, k, v) // => [[20], [20]]
 * nd.nn.attention(q, k, v, { causal: true }) // => [[10], [20]]
 * nd.nn.attention(q, k, v, { mask: [[false, true], [false, false]] }) // => [[30], [0]]
 */
export const attention = op(
  'nn.attention',
  <Q extends ArrayLike, K extends ArrayLike, V extends ArrayLike>(
    q: Q,
    k: K,
    v: V,
    options?: AttentionOptions,
  ): NDArray<Results<Promote<Promote<DTypeOf<Q>, DTypeOf<K>>, DTypeOf<V>>>['quotient']> => {
    const given = readOptions(options, ['mask', 'causal', 'scale']);
    const inputs = [toView(q), toView(k), toView(v)];
    const [queries, keys, values] = inputs;
    const dtype = quotientOf(promoteAll(inputs.map((input) => input.dtype)));
    requireReal(dtype);
    const leading = leadingShape(queries, keys, values);
    if (leading === undefined) {
      const shapes = inputs.map(({ shape }) => showShape(shape)).join(', ');
      const expected = '[..., heads, L, D], [..., fewer or as many heads, S, D] and [..., S, E]';
      fail('ERR_ND_SHAPE', `expected ${expected}, got ${shapes}`);
    }
    const [length, depth] = queries.shape.slice(-2);
    const scale =
      given.scale === undefined ? 1 / Math.sqrt(depth || 1) : toNumber(given.scale, 'scale');
    if (!Number.isFinite(scale)) fail('ERR_ND_VALUE', `scale must be finite, got ${show(scale)}`);
    const attributes = { scale, isCausal: toBoolean(given.causal, 'causal', false), dtype };
    if (given.mask !== undefined) {
      inputs.push(maskOf(given.mask, [...leading, length, keys.shape[keys.rank - 2]], dtype));
    }
    const groups = Math.max(headsOf(keys), headsOf(values));
    if (groups <= 1 || headsOf(queries) <= groups) return wrap(ATTENTION(inputs, attributes));
    checkRank(leading.length + 3);
    const result = ATTENTION(
      inputs.map((input) => grouped(input, groups)),
      attributes,
    );
    return wrap(reshaped(result, [...leading, ...result.shape.slice(-2)]));
  },
);
