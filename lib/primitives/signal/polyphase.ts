import { promote } from '../../core/promotion.js';
import { withEntry } from '../../core/shape.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { castTo, densify } from '../support/copy.js';
import { NO_OUT, primitive } from '../support/define.js';
import { forEachPart, toChannels, writeChannels } from './channels.js';

interface Rates {
  readonly up: number;
  readonly down: number;
  /** Where the first result lies, on the raised rate. */
  readonly offset: number;
}

export interface PolyphaseAttributes extends Rates {
  readonly axis: number;
  /** The result's size on that axis. */
  readonly length: number;
}

const KERNEL = kernel<Rates>('polyphase');

/**
 * Along an axis, result `m` is the sum over `i` of `x[i] * taps[m * down + offset - i * up]`. The
 * taps are a real list of the result's precision. A third input, shaped like `x` but for its size on
 * the axis, has the values that the first sums start from.
 */
export const POLYPHASE = primitive<PolyphaseAttributes>({
  name: 'polyphase',
  writesTo: NO_OUT,
  result: ([x, taps], { axis, length }) => ({
    shape: withEntry(x.shape, axis, length),
    dtype: promote(x.dtype, taps.dtype),
  }),
  lower(target, [x, taps, ...initial], attributes) {
    const { axis } = attributes;
    const signals = [x, ...initial].map((each) => castTo(each, target.dtype));
    const packed = densify(taps);
    forEachPart(target, (partOf) => {
      const [samples, ...starts] = signals.map((each) => toChannels(partOf(each), axis));
      writeChannels(partOf(target), axis, (channels) =>
        emit(KERNEL, [channels], [samples, packed, ...starts], attributes),
      );
    });
  },
});
