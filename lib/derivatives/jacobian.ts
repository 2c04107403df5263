import { requireFunction } from '../batching/run-watched.js';
import { mapOver } from '../batching/vmap.js';
import { fail } from '../core/errors.js';
import { type NDArray, viewOf } from '../core/ndarray.js';
import { wrap } from '../memory/scope.js';
import { readOptions } from '../ops/support/arguments.js';
import { Tree } from '../ops/support/trees.js';
import { zerosView } from '../primitives/creation/zeros.js';
import { diagonalView } from '../primitives/shape/diagonal.js';
import { copyInto } from '../primitives/support/assign.js';
import { scalarView } from '../primitives/support/constants.js';
import { reshaped } from '../primitives/support/views.js';
import { op } from '../runtime/op.js';
import {
  type Argnums,
  type Given,
  type GradientAt,
  type GradOptions,
  Selection,
  treeOfResult,
} from './arguments.js';
import { type Differentiable, Recording } from './recording.js';

/** For each array of the result, what `grad` would give. */
type Jacobian<Result, Grad> = Result extends NDArray
  ? Grad
  : { -readonly [K in keyof Result]: Jacobian<Result[K], Grad> };

/** The gradients of every element of one output, from one backward pass over a batch of cotangents. */
function rowsOf(recording: Recording, index: number, path: string): unknown[] {
  const { shape, size, dtype } = viewOf(recording.outputs[index]);
  if (dtype.kind !== 'float')
    fail('ERR_ND_DTYPE', `${path} must be a real float, got ${dtype.name}`);
  const pull = (seed: NDArray): unknown[] =>
    recording.pull(
      recording.outputs.map((_, at) => (at === index ? seed : undefined)),
      false,
    );
  if (shape.length === 0) return pull(wrap(scalarView(1, dtype)));
  const identity = zerosView([size, size], dtype);
  copyInto(diagonalView(identity, 0), scalarView(1, dtype));
  const rows = new Tree(
    mapOver(pull, [wrap(reshaped(identity, [size, ...shape]))]),
    'the Jacobian',
  );
  const unfolded = (rows.leaves as NDArray[]).map((row) =>
    row.reshape([...shape, ...row.shape.slice(1)]),
  );
  return rows.rebuild(unfolded) as unknown[];
}

function jacobianOf(fn: Differentiable, selection: Selection): (...args: unknown[]) => unknown {
  return (...args) => {
    let tree!: Tree;
    const recording = new Recording(fn, args, selection.in(args), (result) => {
      tree = treeOfResult(result);
      return tree.leaves as NDArray[];
    });
    try {
      return tree.rebuild(
        tree.paths.map((path, at) => selection.present(rowsOf(recording, at, path))),
      );
    } finally {
      recording.release();
    }
  };
}

/**
 * Makes a function that gives the derivative of each element of the result of `fn` with respect to each
 * element of its argument. Its shape is that of the result followed by that of the argument. The time
 * and memory are those of one gradient for each element of the result.
 * @example nd.jacobian((x) => x.multiply(x.get(0)))([2, 5]) // => [[4, 0], [5, 2]]
 */
export const jacobian = op(
  'jacobian',
  <Args extends unknown[] = NDArray[], Result = NDArray, const N extends Argnums = 0>(
    fn: (...args: Args) => Result,
    options?: GradOptions<N>,
  ): ((...args: Given<Args, NoInfer<N>>) => Jacobian<Result, GradientAt<Args, NoInfer<N>>>) => {
    requireFunction(fn);
    const selection = new Selection(readOptions(options, ['argnums']).argnums);
    return op('jacobian', jacobianOf(fn as never, selection), Infinity) as never;
  },
);

/**
 * Makes a function that gives the second derivatives of `fn`, which is the Jacobian of its Jacobian.
 * @example nd.hessian((x) => x.get(0).square().multiply(x.get(1)))([3, 5]) // => [[10, 6], [6, 0]]
 */
export const hessian = op(
  'hessian',
  <Args extends unknown[] = NDArray[], Result = NDArray, const N extends Argnums = 0>(
    fn: (...args: Args) => Result,
    options?: GradOptions<N>,
  ): ((
    ...args: Given<Args, NoInfer<N>>
  ) => Jacobian<Jacobian<Result, GradientAt<Args, NoInfer<N>>>, GradientAt<Args, NoInfer<N>>>) => {
    requireFunction(fn);
    const selection = new Selection(readOptions(options, ['argnums']).argnums);
    return op(
      'hessian',
      jacobianOf(jacobianOf(fn as never, selection), selection),
      Infinity,
    ) as never;
  },
);
