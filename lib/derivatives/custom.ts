// Ways to change what a function's derivative is.

import { requireFunction } from '../batching/run-watched.js';
import { isInexact } from '../core/dtype.js';
import { fail, showShape } from '../core/errors.js';
import { isNDArray, type NDArray, viewOf } from '../core/ndarray.js';
import { sameShape } from '../core/shape.js';
import type { View } from '../core/view.js';
import { wrap } from '../memory/scope.js';
import { toView } from '../ops/support/convert.js';
import { Tree, viewsOf } from '../ops/support/trees.js';
import { zerosView } from '../primitives/creation/zeros.js';
import { copyOf } from '../primitives/support/copy.js';
import { CUSTOM_GRADIENT, STOP_GRADIENT } from '../primitives/support/derivatives.js';
import { readOnly } from '../primitives/support/views.js';
import { callUser, op } from '../runtime/op.js';
import { type Gradient, treeOfResult } from './arguments.js';

/**
 * A read-only view that `grad` takes for a constant. Lists and plain objects give one for each array.
 * @example nd.grad((x) => x.multiply(nd.stopGradient(x)))(3) // => 3
 */
export const stopGradient = op('stopGradient', <X>(x: X): Gradient<X> => {
  const tree = new Tree(x, 'x');
  return tree.rebuild(
    viewsOf(tree).map((view) => wrap(STOP_GRADIENT(view, undefined))),
  ) as Gradient<X>;
});

/** What `backward` gave for one array among the arguments. */
function toCotangent(given: unknown, { shape, dtype }: View, path: string): View {
  if (given === null || !isInexact(dtype)) return zerosView(shape, dtype);
  const [view] = viewsOf({
    leaves: [given],
    paths: [`the gradient that backward gives for ${path}`],
  });
  // It may be a buffer that the next call of `backward` fills again.
  if (sameShape(view.shape, shape)) return copyOf(view);
  const shapes = `${showShape(view.shape)} for ${path}, which has shape ${showShape(shape)}`;
  return fail('ERR_ND_SHAPE', `the backward of customGrad gave shape ${shapes}`);
}

function callWithGradient(
  fn: (...args: unknown[]) => unknown,
  backward: (...args: unknown[]) => unknown,
  args: unknown[],
): unknown {
  // The list is wrapped, or one that starts with a number would be taken for an array.
  const tree = new Tree({ ...args }, 'arguments');
  const places = tree.leaves.flatMap((leaf, at) => (isNDArray(leaf) ? at : []));
  const withArrays = (views: readonly View[]): unknown[] => {
    const leaves = [...tree.leaves];
    for (const [at, place] of places.entries()) leaves[place] = wrap(views[at]);
    return Object.values(tree.rebuild(leaves) as object);
  };
  const arrays = places.map((place) => toView(tree.leaves[place]));
  const stopped = withArrays(arrays.map((view) => STOP_GRADIENT(view, undefined)));
  const value = treeOfResult(callUser(() => fn(...stopped)));
  const count = value.leaves.length;
  const pull = (cotangents: readonly View[], inputs: readonly View[]): View[] => {
    // Other steps of the backward pass read the same memory.
    const saved = inputs.map(readOnly);
    const [g, result] = [cotangents.map(readOnly), saved.slice(0, count)].map((views) =>
      value.rebuild(views.map(wrap)),
    );
    const given = callUser(() => backward(g, ...withArrays(saved.slice(count)), result));
    const list = args.length === 1 && !Array.isArray(given) ? [given] : given;
    if (!Array.isArray(list) || list.length !== args.length) {
      fail(
        'ERR_ND_ARGUMENT',
        `the backward of customGrad must give a list of ${args.length}, one for each argument`,
      );
    }
    const leaves = tree.align({ ...list }, 'the result of backward', (part) => part === null);
    return places.map((place, at) =>
      toCotangent(leaves[place], inputs[count + at], tree.paths[place]),
    );
  };
  const inputs = [...(value.leaves as NDArray[]).map(viewOf), ...arrays];
  return value.rebuild(CUSTOM_GRADIENT(inputs, { count, backward: pull }).map(wrap));
}

/**
 * Makes a function that computes what `fn` does, but has `backward` as its derivative. That is called
 * with the gradient with respect to the result, the arguments, and then the result. It returns a list
 * with a gradient for each argument, or `null` for zero. With one argument, the list may be left out.
 * @example const roundThrough = nd.customGrad((x) => x.round(), (g) => g);
 * roundThrough(nd.array(1.2)) // => 1
 * nd.grad((x) => roundThrough(x).square().sum())([1.2, 2.9]) // => [2, 6]
 */
export const customGrad = op(
  'customGrad',
  <Args extends unknown[] = [NDArray], Result = NDArray>(
    fn: (...args: Args) => Result,
    backward: NoInfer<(cotangent: Result, ...rest: [...Args, Result]) => unknown>,
  ): ((...args: Args) => Result) => {
    requireFunction(fn);
    requireFunction(backward, 'backward');
    const call = (...args: unknown[]): unknown =>
      callWithGradient(fn as never, backward as never, args);
    return op('customGrad', call, Infinity) as never;
  },
);
