// NumPy's functions that write into an array. Each returns that array.

import { dtypes } from '../../core/dtype.js';
import { fail, showShape } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { promoteWeakly } from '../../core/promotion.js';
import { View } from '../../core/view.js';
import { fitValue } from '../../primitives/indexing/fit-value.js';
import { maskPositions } from '../../primitives/indexing/mask.js';
import { onAllAxes, onMaskedAxes } from '../../primitives/indexing/picks.js';
import { putAt } from '../../primitives/indexing/scatter.js';
import { copyWhere } from '../../primitives/indexing/write-where.js';
import { copyInto } from '../../primitives/support/assign.js';
import { castTo } from '../../primitives/support/copy.js';
import { reshaped } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { readOptions, toChoice } from '../support/arguments.js';
import { allowsCast, CASTINGS } from '../support/casts.js';
import { toView } from '../support/convert.js';
import { cycled } from '../support/cycled.js';
import { toMaskOf } from '../support/mask.js';
import { operandView, toOperand } from '../support/operands.js';
import { writableViewOf } from '../support/output.js';
import { PUBLIC_MODES, type PublicMode, toIndexArray } from './positions.js';

export interface PutOptions {
  /**
   * Whether an index outside the array throws, wraps around or is clipped. `'clip'` makes a
   * negative one 0.
   * @default 'raise'
   */
  mode?: PublicMode;
}

/**
 * Writes `values`, repeated as needed, at `indices`, which count the elements of `x` in C order.
 * Where an index repeats, the last value wins. Returns `x`.
 * @example nd.put(nd.zeros([2, 2]), [0, -1], [7, 8]) // => [[7, 0], [0, 8]]
 */
export const put = op(
  'put',
  <X extends NDArray>(x: X, indices: ArrayLike, values: ArrayLike, options?: PutOptions): X => {
    const mode = toChoice(readOptions(options, ['mode']).mode, 'mode', PUBLIC_MODES, 'raise');
    const target = writableViewOf(x, 'the array');
    const picks = toIndexArray(indices, 'indices');
    const source = toView(values, target.dtype);
    if (source.size === 0) return x;
    const inputs = [target, reshaped(picks, [picks.size]), cycled(source, picks.size)];
    putAt(inputs, onAllAxes(target.rank, mode));
    return x;
  },
);

/** As in NumPy, any mask of the target's size will do. */
function toMaskFor(target: View, mask: unknown): View {
  const flags = toView(mask, dtypes.bool);
  if (flags.size !== target.size) {
    const shapes = `${showShape(flags.shape)} does not have the size of ${showShape(target.shape)}`;
    fail('ERR_ND_SHAPE', `a mask of shape ${shapes}`);
  }
  return reshaped(castTo(flags, dtypes.bool), target.shape);
}

/**
 * Where `mask` is not zero, writes the element of `values` that has the same place in C order. The
 * values are repeated up to the size of `x`. Returns `x`.
 * @example nd.putmask(nd.zeros(4), [false, true, true, false], [1, 2, 3, 4]) // => [0, 2, 3, 0]
 */
export const putmask = op(
  'putmask',
  <X extends NDArray>(x: X, mask: ArrayLike, values: ArrayLike): X => {
    const target = writableViewOf(x, 'the array');
    const flags = toMaskFor(target, mask);
    const source = toView(values, target.dtype);
    if (source.size === 0) return x;
    const spread = source.size === 1 ? source : reshaped(cycled(source, target.size), target.shape);
    copyWhere(target, flags, spread);
    return x;
  },
);

/**
 * Writes `values` in turn, repeated as needed, where `mask` is not zero: the opposite of `extract`.
 * Returns `x`.
 * @example nd.place(nd.zeros(4), [false, true, true, false], [1, 2, 3, 4]) // => [0, 1, 2, 0]
 */
export const place = op(
  'place',
  <X extends NDArray>(x: X, mask: ArrayLike, values: ArrayLike): X => {
    const target = writableViewOf(x, 'the array');
    const flags = toMaskFor(target, mask);
    const source = toView(values, target.dtype);
    if (source.size === 1) {
      copyWhere(target, flags, source);
      return x;
    }
    const positions = maskPositions(flags);
    if (positions.size === 0) return x;
    if (source.size === 0) fail('ERR_ND_VALUE', `there are no values for ${positions.size} places`);
    putAt([target, positions, cycled(source, positions.size)], onMaskedAxes(target.rank, 0, 0));
    return x;
  },
);

export interface CopytoOptions {
  /** Which casts are allowed, as for `canCast`. @default 'sameKind' */
  casting?: (typeof CASTINGS)[number];
  /** Bools, broadcast to the shape of `x`, that say which elements to write. @default true */
  where?: ArrayLike;
}

/**
 * Writes `values`, broadcast, into `x`, and returns `x`. Unlike `fill`, it refuses a cast that
 * `casting` does not allow, such as from floats to integers.
 * @example nd.copyto(nd.zeros(3), [1, 2, 3], { where: [true, false, true] }) // => [1, 0, 3]
 */
export const copyto = op(
  'copyto',
  <X extends NDArray>(x: X, values: ArrayLike, options?: CopytoOptions): X => {
    const given = readOptions(options, ['casting', 'where']);
    const casting = toChoice(given.casting, 'casting', CASTINGS, 'sameKind');
    const target = writableViewOf(x, 'the array');
    const operand = toOperand(values);
    const dtype = operand instanceof View ? operand.dtype : promoteWeakly(target.dtype, operand);
    if (!allowsCast(casting, dtype, target.dtype)) {
      const cast = `${dtype.name} to ${target.dtype.name}`;
      fail('ERR_ND_DTYPE', `casting '${casting}' does not allow ${cast}; use astype() or fill()`);
    }
    const source = fitValue(operandView(operand, dtype), target.shape);
    if (given.where === undefined) copyInto(target, source);
    else copyWhere(target, toMaskOf(given.where, target.shape), source);
    return x;
  },
);
