import type { DType } from '../../../types/dtype.js';
import type { Common, Promote } from '../../../types/promotion.js';
import { fail, showShape } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { sameShape } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { NOT_EQUAL, SUBTRACT } from '../../primitives/elementwise/common.js';
import { CONCATENATE } from '../../primitives/shape/concatenate.js';
import { CAST } from '../../primitives/support/copy.js';
import { broadcasted, sliced } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { readOptions, toAxis, toCount } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { commonDTypeOfAll, type Operand, operandView, toOperand } from '../support/operands.js';
import { type OutOptions, resultOf, toOut } from '../support/output.js';

export interface DiffOptions<
  O extends DType = DType,
  P extends ArrayLike = ArrayLike,
  A extends ArrayLike = ArrayLike,
> extends OutOptions<O> {
  /** How many times to take differences. @default 1 */
  n?: number;
  /** The axis along which neighbours lie. @default -1 */
  axis?: number;
  /**
   * Joined to the start of `x` first: a scalar, or an array that matches on the other axes.
   * @default None
   */
  prepend?: P;
  /** Joined to the end of `x` first. @default None */
  append?: A;
}

const OPTIONS = ['n', 'axis', 'prepend', 'append', 'out'] as const;

function fitted(part: View, source: View, axis: number): View {
  if (part.rank === 0) return broadcasted(part, source.shape.with(axis, 1));
  if (!sameShape(part.shape, source.shape.with(axis, part.shape[axis]))) {
    const shapes = `${showShape(part.shape)} to shape ${showShape(source.shape)}`;
    fail('ERR_ND_SHAPE', `cannot join shape ${shapes} along axis ${axis}`);
  }
  return part;
}

function withEnds(source: View, prepend: unknown, append: unknown, axis: number): View {
  if (prepend === undefined && append === undefined) return source;
  const toEnd = (end: unknown): Operand[] => (end === undefined ? [] : [toOperand(end)]);
  const operands = [...toEnd(prepend), source, ...toEnd(append)];
  const dtype = commonDTypeOfAll(operands);
  const parts = operands.map((operand) => fitted(operandView(operand, dtype), source, axis));
  return CONCATENATE(parts, { axis, dtype });
}

function differences(source: View, axis: number, times: number, out: View | undefined): View {
  const { dtype } = source;
  const shape = source.shape.with(axis, Math.max(source.shape[axis] - times, 0));
  if (times === 0 || shape.includes(0)) {
    return CAST([sliced(source, axis, 0, shape[axis])], { dtype }, out);
  }
  const difference = dtype.kind === 'bool' ? NOT_EQUAL : SUBTRACT;
  let last = source;
  // From the third round on, each writes over the result of the round before last.
  let spare: View | undefined;
  for (let round = 1; round <= times; round++) {
    const length = source.shape[axis] - round;
    const target = round === times ? out : spare && sliced(spare, axis, 0, length);
    const pair = [sliced(last, axis, 1, length), sliced(last, axis, 0, length)];
    if (round > 1) spare = last;
    last = difference(pair, { dtype }, target);
  }
  return last;
}

/**
 * The differences between neighbours. Integers wrap; for bools it is whether they differ.
 * Unlike in NumPy, a scalar end is weak: with `prepend: 0`, uint8 stays uint8 and wraps.
 * @example nd.diff([1, 4, 9, 16]) // => [3, 5, 7]
 * nd.diff([1, 4, 9, 16], { n: 2, prepend: 0 }) // => [2, 2, 2]
 */
export const diff = op(
  'diff',
  <
    X extends ArrayLike,
    P extends ArrayLike = X,
    A extends ArrayLike = X,
    O extends DType = Promote<Common<X, P>, Common<X, A>>,
  >(
    x: X,
    options?: DiffOptions<O, P, A>,
  ): NDArray<NoInfer<O>> => {
    const { n = 1, axis = -1, prepend, append, out } = readOptions(options, OPTIONS);
    const times = toCount(n, 'n');
    const given = toView(x);
    const along = toAxis(axis, given.rank);
    // As in NumPy, no differences means `x` as it is, without its ends.
    const source = times === 0 ? given : withEnds(given, prepend, append, along);
    return resultOf(out, differences(source, along, times, toOut(out)));
  },
);
