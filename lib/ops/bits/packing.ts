import type { DType } from '../../../types/dtype.js';
import { dtypes, isInexact } from '../../core/dtype.js';
import { fail } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { asPlainInteger } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { PACKBITS, UNPACKBITS } from '../../primitives/bits/packing.js';
import { reshaped } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { readOptions, toAxis, toChoice, toInteger } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { type OutOptions, resultOf, toOut } from '../support/output.js';

export interface PackbitsOptions<O extends DType = DType> extends OutOptions<O> {
  /**
   * The axis that the bits lie along. With `null`, the array is flattened first.
   * @default null
   */
  axis?: number | null;
  /**
   * Whether the first of eight elements is a byte's highest bit, `'big'`, or its lowest, `'little'`.
   * @default 'big'
   */
  bitorder?: 'big' | 'little';
}

export interface UnpackbitsOptions<O extends DType = DType> extends PackbitsOptions<O> {
  /**
   * How many bits to give along the axis, with zeros beyond the last. A negative count leaves that
   * many off the end, and `null` gives them all.
   * @default null
   */
  count?: number | null;
}

/** The array to work on, and its axis. As in NumPy, an array of rank 0 counts as a list of one. */
function alongAxis(x: View, axis: unknown): [View, number] {
  const isFlat = axis === undefined || axis === null;
  const source = isFlat || x.rank === 0 ? reshaped(x, [x.size]) : x;
  return [source, isFlat ? 0 : toAxis(axis, source.rank)];
}

function isBigOrder(bitorder: unknown): boolean {
  return toChoice(bitorder, 'bitorder', ['big', 'little'], 'big') === 'big';
}

function toBitCount(value: unknown, available: number): number {
  const count = value === undefined || value === null ? available : toInteger(value, 'count');
  if (count < -available) {
    fail('ERR_ND_VALUE', `count ${count} leaves off more than the ${available} bits there are`);
  }
  return asPlainInteger(count < 0 ? available + count : count);
}

/**
 * Packs bools or integers into the bits of a uint8 array, eight to a byte. Any non-zero element is
 * a 1, and the last byte along the axis is padded with zeros.
 * @example nd.packbits([true, false, true]) // => [160]
 * nd.packbits([true, false, true], { bitorder: 'little' }) // => [5]
 * nd.packbits(nd.greater([[0.5, -2], [-1, 3]], 0), { axis: 1 }) // => [[128], [64]]
 */
export const packbits = op(
  'packbits',
  <O extends DType = 'uint8'>(x: ArrayLike, options?: PackbitsOptions<O>): NDArray<NoInfer<O>> => {
    const { axis, bitorder, out } = readOptions(options, ['axis', 'bitorder', 'out']);
    const flags = toView(x);
    if (isInexact(flags.dtype)) {
      const advice = 'compare it first, as in x.notEqual(0)';
      fail('ERR_ND_DTYPE', `needs bools or integers, got ${flags.dtype.name}; ${advice}`);
    }
    const [source, along] = alongAxis(flags, axis);
    const attributes = { axis: along, isBig: isBigOrder(bitorder) };
    return resultOf(out, PACKBITS([source], attributes, toOut(out)));
  },
);

/**
 * The bits of a uint8 array, as uint8 zeros and ones. It undoes `packbits`, whose padding `count`
 * can leave off.
 * @example nd.unpackbits(new Uint8Array([160])) // => [1, 0, 1, 0, 0, 0, 0, 0]
 * nd.unpackbits(new Uint8Array([6]), { count: 3, bitorder: 'little' }) // => [0, 1, 1]
 * nd.unpackbits(nd.array([[128], [64]], { dtype: 'uint8' }), { axis: 1, count: -6 }) // => [[1, 0], [0, 1]]
 */
export const unpackbits = op(
  'unpackbits',
  <O extends DType = 'uint8'>(
    x: ArrayLike,
    options?: UnpackbitsOptions<O>,
  ): NDArray<NoInfer<O>> => {
    const { axis, count, bitorder, out } = readOptions(options, [
      'axis',
      'count',
      'bitorder',
      'out',
    ]);
    const packed = toView(x);
    if (packed.dtype !== dtypes.uint8) {
      fail('ERR_ND_DTYPE', `needs uint8, got ${packed.dtype.name}; use astype() or view()`);
    }
    const [source, along] = alongAxis(packed, axis);
    const attributes = {
      axis: along,
      isBig: isBigOrder(bitorder),
      count: toBitCount(count, 8 * source.shape[along]),
    };
    return resultOf(out, UNPACKBITS([source], attributes, toOut(out)));
  },
);
