import { requireFunction } from '../batching/run-watched.js';
import { fail, show, showShape } from '../core/errors.js';
import { isNDArray, type NDArray, viewOf } from '../core/ndarray.js';
import { isPlainObject, wrap } from '../memory/scope.js';
import { readOptions, toBoolean } from '../ops/support/arguments.js';
import { scalarView } from '../primitives/support/constants.js';
import { op } from '../runtime/op.js';
import {
  type Argnums,
  type Given,
  type GradientAt,
  type GradOptions,
  Selection,
} from './arguments.js';
import { type Differentiable, Recording } from './recording.js';

export interface ValueAndGradOptions<N extends Argnums = Argnums, H extends boolean = boolean>
  extends GradOptions<N> {
  /**
   * Whether `fn` returns `{ value, aux }`. Only `value` is differentiated, and `aux` is passed on.
   * @default false
   */
  hasAux?: H;
}

function toScalar(value: unknown): NDArray {
  if (!isNDArray(value)) {
    const mend = typeof value === 'number' ? '; a number read with item() has no derivative' : '';
    fail('ERR_ND_ARGUMENT', `the function must return an NDArray, got ${show(value)}${mend}`);
  }
  const { shape, dtype } = viewOf(value);
  if (shape.length > 0) {
    const fault = `the function must return a scalar, got shape ${showShape(shape)}`;
    fail('ERR_ND_SHAPE', `${fault}; take its sum() or mean(), or use jacobian or vjp`);
  }
  if (dtype.kind === 'float') return value;
  return fail('ERR_ND_DTYPE', `the function must return a real float, got ${dtype.name}`);
}

function scalarIn(result: unknown, hasAux: boolean): NDArray {
  if (!hasAux) return toScalar(result);
  if (isPlainObject(result) && 'value' in result) return toScalar(result.value);
  return fail(
    'ERR_ND_ARGUMENT',
    `with hasAux, the function must return { value, aux }, got ${show(result)}`,
  );
}

function differentiate(
  fn: Differentiable,
  args: readonly unknown[],
  selection: Selection,
  hasAux: boolean,
): { value: NDArray; grad: unknown; aux?: unknown } {
  const recording = new Recording(fn, args, selection.in(args), (result) => [
    scalarIn(result, hasAux),
  ]);
  try {
    const [value] = recording.outputs;
    const grad = selection.present(
      recording.pull([wrap(scalarView(1, viewOf(value).dtype))], true),
    );
    return hasAux
      ? { value, grad, aux: (recording.result as { aux: unknown }).aux }
      : { value, grad };
  } finally {
    recording.release();
  }
}

/**
 * Makes a function that gives the gradient of `fn`, which must return a real scalar. The argument may be
 * an array, or lists and plain objects of arrays, and the gradient has the same form.
 * @example nd.grad((x) => x.multiply(x).sum())([1, 2, 3]) // => [2, 4, 6]
 * const loss = ({ w, b }, x) => w.multiply(x).add(b).square();
 * nd.grad(loss)({ w: 2, b: 1 }, 3).w // => 42
 * nd.grad(nd.grad((x) => x.power(3)))(2) // => 12
 */
export const grad = op(
  'grad',
  <Args extends unknown[] = NDArray[], const N extends Argnums = 0>(
    fn: (...args: Args) => NDArray,
    options?: GradOptions<N>,
  ): ((...args: Given<Args, NoInfer<N>>) => GradientAt<Args, NoInfer<N>>) => {
    requireFunction(fn);
    const selection = new Selection(readOptions(options, ['argnums']).argnums);
    const call = (...args: unknown[]): unknown =>
      differentiate(fn as never, args, selection, false).grad;
    return op('grad', call, Infinity) as never;
  },
);

type ValueAndGrad<Result, Grad> = Result extends { value: infer Value; aux: infer Aux }
  ? { value: Value; grad: Grad; aux: Aux }
  : { value: Result; grad: Grad };

/**
 * As `grad`, but the function gives `{ value, grad }`, from one run of `fn`.
 * @example const { value, grad } = nd.valueAndGrad((x) => x.square().sum())([3, 4]);
 * value // => 25
 * grad // => [6, 8]
 */
export const valueAndGrad = op(
  'valueAndGrad',
  <
    Args extends unknown[] = NDArray[],
    const N extends Argnums = 0,
    H extends boolean = false,
    Result extends H extends true ? { value: NDArray; aux: unknown } : NDArray = never,
  >(
    fn: (...args: Args) => Result,
    options?: ValueAndGradOptions<N, H>,
  ): ((...args: Given<Args, NoInfer<N>>) => ValueAndGrad<Result, GradientAt<Args, NoInfer<N>>>) => {
    requireFunction(fn);
    const given = readOptions(options, ['argnums', 'hasAux']);
    const selection = new Selection(given.argnums);
    const hasAux = toBoolean(given.hasAux, 'hasAux', false);
    const call = (...args: unknown[]): unknown =>
      differentiate(fn as never, args, selection, hasAux);
    return op('valueAndGrad', call, Infinity) as never;
  },
);
