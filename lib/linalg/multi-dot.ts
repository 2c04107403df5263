import type { DType } from '../../types/dtype.js';
import { fail, showShape } from '../core/errors.js';
import type { ArrayLike, NDArray } from '../core/ndarray.js';
import { promoteAll } from '../core/promotion.js';
import type { View } from '../core/view.js';
import { multipliedAs } from '../ops/products/contract.js';
import { requireFactors } from '../ops/products/matmul.js';
import { toViews } from '../ops/shape/many.js';
import { readOptions } from '../ops/support/arguments.js';
import type { Joined } from '../ops/support/common-dtype.js';
import { type OutOptions, resultOf, toOut } from '../ops/support/output.js';
import { multiplied } from '../primitives/products/matmul.js';
import { withNewAxes } from '../primitives/support/views.js';
import { op } from '../runtime/op.js';

/** The search for an order takes cubic time. */
const MAX_ARRAYS = 1024;

/**
 * For each run of matrices, from `first` up to `end`, where the second factor of its cheapest product
 * starts. Matrix `k` has shape `[sides[k], sides[k + 1]]`.
 */
function cheapestSplits(sides: readonly number[]): (first: number, end: number) => number {
  const width = sides.length;
  const costs: number[] = new Array(width * width).fill(0);
  const splits: number[] = new Array(width * width).fill(0);
  for (let first = width - 3; first >= 0; first--) {
    for (let end = first + 2; end < width; end++) {
      const run = first * width + end;
      costs[run] = Infinity;
      for (let split = first + 1; split < end; split++) {
        const own = sides[first] * sides[split] * sides[end];
        const cost = costs[first * width + split] + costs[split * width + end] + own;
        if (cost >= costs[run]) continue;
        costs[run] = cost;
        splits[run] = split;
      }
    }
  }
  return (first, end) => splits[first * width + end];
}

/** A vector is a row at the start of the chain, and a column at its end. */
function asMatrix(view: View, at: number, chain: readonly View[]): View {
  if (view.rank === 2) return view;
  const isEnd = at === 0 || at === chain.length - 1;
  if (view.rank === 1 && isEnd) return withNewAxes(view, [at === 0 ? 0 : 1]);
  const expected = isEnd ? 'a matrix or a vector' : 'a matrix';
  return fail(
    'ERR_ND_SHAPE',
    `array ${at} must be ${expected}, got shape ${showShape(view.shape)}`,
  );
}

/**
 * The product of a chain of matrices, in the order that takes the fewest multiplications. The first
 * and the last may be vectors.
 * @example nd.linalg.multiDot([[1, 1], [[1, 2], [3, 4]], [1, 0]]) // => 4
 */
export const multiDot = op(
  'linalg.multiDot',
  <const Xs extends readonly ArrayLike[], O extends DType = Joined<Xs>>(
    arrays: Xs,
    options?: OutOptions<O>,
  ): NDArray<NoInfer<O>> => {
    const { out } = readOptions(options, ['out']);
    const views = toViews(arrays);
    const count = views.length;
    if (count < 2 || count > MAX_ARRAYS) {
      fail('ERR_ND_VALUE', `needs from 2 to ${MAX_ARRAYS} arrays, got ${count}`);
    }
    const matrices = views.map(asMatrix);
    for (let at = 1; at < count; at++) requireFactors(views[at - 1], views[at]);
    const dtype = promoteAll(views.map((view) => view.dtype));
    const splitOf = cheapestSplits([
      matrices[0].shape[0],
      ...matrices.map(({ shape }) => shape[1]),
    ]);
    const productOf = (first: number, end: number): View => {
      if (end === first + 1) return matrices[first];
      const split = splitOf(first, end);
      return multiplied(productOf(first, split), productOf(split, end), dtype);
    };
    const split = splitOf(0, count);
    const shape = [...views[0].shape.slice(0, -1), ...views[count - 1].shape.slice(1)];
    const [left, right] = [productOf(0, split), productOf(split, count)];
    return resultOf(out, multipliedAs(shape, left, right, dtype, toOut(out)));
  },
);
