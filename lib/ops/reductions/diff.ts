import type { DType } from '../../../types/dtype.js';
import type { Common, Promote } from '../../../types/promotion.js';
import { fail, showShape } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { sameShape } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { allocate, emit } from '../../runtime/emit.js';
import { KernelFamily } from '../../runtime/kernel.js';
import { op } from '../../runtime/op.js';
import { commonDTypeOfAll, type Operand, operandView, toOperand } from '../elementwise/binary.js';
import { readOptions, toAxis, toCount } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { copyInto } from '../support/copy.js';
import { type OutOptions, produce } from '../support/output.js';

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

const SUBTRACT = new KernelFamily('subtract', 2);
const NOT_EQUAL = new KernelFamily('notEqual', 2);
const OPTIONS = ['n', 'axis', 'prepend', 'append', 'out'] as const;

function fitted(part: View, source: View, axis: number): View {
  if (part.rank === 0) return part.broadcastTo(source.shape.with(axis, 1));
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
  const length = parts.reduce((total, part) => total + part.shape[axis], 0);
  const whole = allocate(source.shape.with(axis, length), dtype);
  let start = 0;
  for (const part of parts) {
    copyInto(whole.slice(axis, start, part.shape[axis]), part);
    start += part.shape[axis];
  }
  return whole;
}

function writeDifferences(target: View, source: View, axis: number, times: number): void {
  const { dtype, shape } = source;
  const difference = (dtype.kind === 'bool' ? NOT_EQUAL : SUBTRACT).get(dtype);
  // The rounds take turns with two temporaries.
  const spares: View[] = [];
  let last = source;
  for (let round = 1; round <= times; round++) {
    const length = shape[axis] - round;
    if (round < times) spares[round % 2] ??= allocate(shape.with(axis, length), dtype);
    const next = round < times ? spares[round % 2].slice(axis, 0, length) : target;
    emit(difference, [next], [last.slice(axis, 1, length), last.slice(axis, 0, length)]);
    last = next;
  }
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
    const shape = source.shape.with(along, Math.max(source.shape[along] - times, 0));
    return produce(out, shape, source.dtype, 'strided', (target) => {
      if (times === 0) copyInto(target, source);
      else if (target.size > 0) writeDifferences(target, source, along, times);
    });
  },
);
