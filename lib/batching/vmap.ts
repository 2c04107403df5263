import { fail, show, showShape } from '../core/errors.js';
import { type ArrayLike, isNDArray, type NDArray, viewOf } from '../core/ndarray.js';
import { range } from '../core/shape.js';
import type { View } from '../core/view.js';
import { wrap } from '../memory/scope.js';
import { readOptions, toAxis } from '../ops/support/arguments.js';
import { toView } from '../ops/support/convert.js';
import { isArrayLike, Tree } from '../ops/support/trees.js';
import { FILL } from '../primitives/support/copy.js';
import { permuted } from '../primitives/support/views.js';
import { op } from '../runtime/op.js';
import { Batcher } from './batcher.js';
import { ruleFor } from './rules/table.js';
import { requireFunction, runWatched } from './run-watched.js';

/** An axis, or `null` for none. A list or object gives one for each part of a list or object. */
export type MappedAxes =
  number | null | readonly MappedAxes[] | { readonly [key: string]: MappedAxes };

export interface VmapOptions {
  /**
   * The axis that the items lie along: one for all the arguments, or a list with an entry for each. With
   * `null`, all the items get the argument as it is.
   * @default 0
   */
  inAxes?: MappedAxes;
  /**
   * Where the items' axis goes in each result. With `null`, the result must be the same for all of them.
   * @default 0
   */
  outAxes?: MappedAxes;
}

const isOneAxis = (axes: unknown): boolean => axes === null || typeof axes !== 'object';

/** One argument, with a batch in the place of each leaf that is mapped. */
function readArgument(value: unknown, axes: unknown, index: number): [Tree, (View | undefined)[]] {
  const tree = new Tree(value, `argument ${index}`);
  const batches = tree.align(axes, `inAxes[${index}]`, isOneAxis).map((axis, at) => {
    if (axis === null) return undefined;
    const leaf = tree.leaves[at];
    const view = isArrayLike(leaf) ? toView(leaf) : undefined;
    if (view === undefined || view.rank === 0) {
      const fault = `${tree.paths[at]} has no axis to map, being ${show(leaf)}`;
      fail('ERR_ND_SHAPE', `${fault}; give it null in inAxes`);
    }
    const first = toAxis(axis, view.rank, 'inAxes');
    return permuted(view, [first, ...view.otherAxes([first])]);
  });
  return [tree, batches];
}

function commonSize(mapped: readonly [Tree, (View | undefined)[]][]): number {
  const sizes = mapped.flatMap(([{ paths }, batches]) =>
    batches.flatMap((batch, at) => (batch ? { path: paths[at], size: batch.shape[0] } : [])),
  );
  if (sizes.length === 0) fail('ERR_ND_ARGUMENT', 'no argument has an axis to map');
  const other = sizes.find(({ size }) => size !== sizes[0].size);
  if (other === undefined) return sizes[0].size;
  const counts = [sizes[0], other].map(({ path, size }) => `${path} has ${size}`);
  return fail('ERR_ND_SHAPE', `the numbers of items differ: ${counts.join(', and ')}`);
}

function collect(batcher: Batcher, size: number, result: unknown, outAxes: unknown): unknown {
  const tree = new Tree(result, 'the result');
  const axes = tree.align(outAxes, 'outAxes', isOneAxis);
  const leaves = tree.leaves.map((leaf, at) => {
    if (!isNDArray(leaf)) {
      if (axes[at] === null) return leaf;
      fail('ERR_ND_ARGUMENT', `${tree.paths[at]} must be an NDArray, got ${show(leaf)}`);
    }
    const item = viewOf(leaf);
    const own = batcher.batchOf(item);
    if (axes[at] === null) {
      if (own === undefined) return wrap(item);
      const fault = `${tree.paths[at]}, of shape ${showShape(item.shape)}, differs from item to item`;
      fail('ERR_ND_VALUE', `${fault}, but its outAxes is null`);
    }
    const batch = own ?? FILL([item], { shape: [size, ...item.shape], dtype: item.dtype });
    const axis = toAxis(axes[at], batch.rank, 'outAxes');
    return wrap(permuted(batch, range(batch.rank).slice(1).toSpliced(axis, 0, 0)));
  });
  return tree.rebuild(leaves);
}

/** Calls `fn` on the items of `args`. The caller's scope disposes what it makes. */
export function mapOver(
  fn: (...args: never[]) => unknown,
  args: readonly unknown[],
  inAxes: unknown = 0,
  outAxes: unknown = 0,
): unknown {
  const axes: unknown[] = Array.isArray(inAxes) ? inAxes : args.map(() => inAxes);
  if (axes.length !== args.length) {
    fail('ERR_ND_ARGUMENT', `inAxes has ${axes.length} entries, for ${args.length} arguments`);
  }
  const mapped = args.map((arg, at) => readArgument(axes[at] === null ? null : arg, axes[at], at));
  const size = commonSize(mapped);
  const batcher = new Batcher(size, ruleFor);
  try {
    const items = mapped.map(([tree, batches], index) =>
      axes[index] === null
        ? args[index]
        : tree.rebuild(
            batches.map((batch, at) => (batch ? wrap(batcher.itemOf(batch)) : tree.leaves[at])),
          ),
    );
    return collect(batcher, size, runWatched(batcher, fn, items), outAxes);
  } finally {
    batcher.close();
  }
}

/** Anything that stands for an array may be given for one. */
type Mappable<Args extends unknown[]> = {
  [K in keyof Args]: Args[K] extends NDArray ? Args[K] | Exclude<ArrayLike, NDArray> : Args[K];
};

/**
 * Makes a function of one item into a function of a batch of them. `fn` is called once, and each op in
 * it works on all the items together. Arguments and results may be lists and plain objects of arrays.
 * @example const dot = (a, b) => a.multiply(b).sum();
 * nd.vmap(dot)([[1, 2], [3, 4]], [[1, 1], [0, 2]]) // => [3, 8]
 * nd.vmap(dot, { inAxes: [1, null] })([[1, 2], [3, 4]], [1, 10]) // => [31, 42]
 */
export const vmap = op(
  'vmap',
  <Args extends unknown[] = NDArray[], Result = NDArray>(
    fn: (...args: Args) => Result,
    options?: VmapOptions,
  ): ((...args: Mappable<Args>) => Result) => {
    requireFunction(fn);
    const { inAxes, outAxes } = readOptions(options, ['inAxes', 'outAxes']);
    const mapped = (...args: unknown[]): Result =>
      mapOver(fn as never, args, inAxes, outAxes) as Result;
    return op('vmap', mapped, Infinity);
  },
);
