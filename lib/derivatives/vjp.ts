import { requireFunction } from '../batching/run-watched.js';
import { fail, showShape } from '../core/errors.js';
import { type ArrayLike, type NDArray, viewOf } from '../core/ndarray.js';
import { canCastSameKind } from '../core/promotion.js';
import { range, sameShape } from '../core/shape.js';
import { wrap } from '../memory/scope.js';
import { type Tree, viewsOf } from '../ops/support/trees.js';
import { op } from '../runtime/op.js';
import { type Given, type Gradient, treeOfResult } from './arguments.js';
import { Recording } from './recording.js';

/** A tree like `T`, in which anything that stands for an array may be given for one. */
type Cotangent<T> = T extends NDArray ? ArrayLike : { [K in keyof T]: Cotangent<T[K]> };

/**
 * Calls `fn`, and gives its `value` and a `pullback`. That takes a *cotangent*, which is the gradient of
 * some scalar with respect to the value, and gives a list of its gradients with respect to the arguments.
 * It may be called any number of times, and keeps copies of the arguments that it needs.
 * @example const { value, pullback } = nd.vjp((x) => x.square(), [1, 2, 3]);
 * value // => [1, 4, 9]
 * pullback([1, 0, 10])[0] // => [2, 0, 60]
 */
export const vjp = op(
  'vjp',
  <Args extends unknown[] = NDArray[], Result = NDArray>(
    fn: (...args: Args) => Result,
    ...args: NoInfer<Given<Args, number>>
  ): { value: Result; pullback: (cotangent: Cotangent<Result>) => Gradient<Args> } => {
    requireFunction(fn);
    let tree!: Tree;
    const recording = new Recording(fn as never, args, range(args.length), (result) => {
      tree = treeOfResult(result);
      return tree.leaves as NDArray[];
    });
    recording.outlive();
    const types = recording.outputs.map(viewOf).map(({ shape, dtype }) => ({ shape, dtype }));
    const pullback = (cotangent: unknown): unknown => {
      const paths = tree.paths.map((path) => `the cotangent of ${path}`);
      const views = viewsOf({ leaves: tree.align(cotangent, 'the cotangent'), paths });
      views.forEach((view, at) => {
        const { shape, dtype } = types[at];
        if (!sameShape(view.shape, shape)) {
          fail(
            'ERR_ND_SHAPE',
            `${paths[at]} must have shape ${showShape(shape)}, got ${showShape(view.shape)}`,
          );
        }
        if (view.dtype.kind === 'complex' && !canCastSameKind(view.dtype, dtype)) {
          fail('ERR_ND_DTYPE', `${paths[at]} must be real, got ${view.dtype.name}`);
        }
      });
      return recording.pull(views.map(wrap), false);
    };
    return { value: recording.result as Result, pullback: op('pullback', pullback) as never };
  },
  Infinity,
);
