// Packing eight elements along an axis into each byte, and the reverse.

import { dtypes } from '../../core/dtype.js';
import { asPlainInteger, withEntry } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { allocate, emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { copyInto } from '../support/assign.js';
import { scalarView } from '../support/constants.js';
import { castTo } from '../support/copy.js';
import { primitive } from '../support/define.js';
import { mapRows } from '../support/panels.js';

interface Packing {
  readonly axis: number;
  /** Whether the first of eight elements is the byte's highest bit. */
  readonly isBig: boolean;
}

const PACK_KERNEL = kernel<{ isBig: boolean }>('packbits');
const UNPACK_KERNEL = kernel<{ isBig: boolean }>('unpackbits');

const bytesFor = (bits: number): number => asPlainInteger(Math.ceil(bits / 8));

export const PACKBITS = primitive<Packing>({
  name: 'packbits',
  result: ([{ shape }], { axis }) => ({
    shape: withEntry(shape, axis, bytesFor(shape[axis])),
    dtype: dtypes.uint8,
  }),
  lower(target, [x], { axis, isBig }) {
    if (target.size === 0) return;
    mapRows(target, x, [axis], (rows, input) => {
      // The kernel asks only whether a byte is zero, so any dtype of one byte serves as it is.
      const flags = input.dtype.itemSize === 1 ? input : castTo(input, dtypes.bool);
      emit(PACK_KERNEL, [rows], [flags], { isBig });
    });
  },
});

/** `x`, cut or padded with zeros to `length` along the axis. */
function withLength(x: View, axis: number, length: number): View {
  const own = x.shape[axis];
  if (length <= own) return x.slice(axis, 0, length);
  const padded = allocate(withEntry(x.shape, axis, length), x.dtype);
  copyInto(padded, scalarView(0, x.dtype));
  copyInto(padded.slice(axis, 0, own), x);
  return padded;
}

/** The result has `count` elements along the axis. Those beyond the input's bits are zeros. */
export const UNPACKBITS = primitive<Packing & { readonly count: number }>({
  name: 'unpackbits',
  result: ([{ shape }], { axis, count }) => ({
    shape: withEntry(shape, axis, count),
    dtype: dtypes.uint8,
  }),
  lower(target, [x], { axis, isBig, count }) {
    if (target.size === 0) return;
    const write = (rows: View, input: View): void =>
      emit(UNPACK_KERNEL, [rows], [input], { isBig });
    mapRows(target, withLength(x, axis, bytesFor(count)), [axis], write);
  },
});
