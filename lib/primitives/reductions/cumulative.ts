// Running sums and products.

import { type DTypeInfo, isInexact } from '../../core/dtype.js';
import { withEntry } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { copyInto } from '../support/assign.js';
import { scalarView } from '../support/constants.js';
import { castTo } from '../support/copy.js';
import { primitive } from '../support/define.js';
import type { Apply } from '../support/primitive.js';

export interface ScanAttributes {
  readonly axis: number;
  /** The result's. */
  readonly dtype: DTypeInfo;
  /** Whether the result starts with the total of no elements, and so is one longer. */
  readonly includeInitial: boolean;
}

/** The kernels wrap at 64 bits, so a cast that does anything but wrap must come first. */
function termsIn(dtype: DTypeInfo, source: View): View {
  const saturates = isInexact(source.dtype) && !isInexact(dtype);
  return saturates || dtype.kind === 'bool' ? castTo(source, dtype) : source;
}

function scan(name: string, identity: number): Apply<ScanAttributes> {
  const running = kernel<{ axis: number }>(name);
  return primitive<ScanAttributes>({
    name,
    result: ([{ shape }], { axis, dtype, includeInitial }) => ({
      shape: includeInitial ? withEntry(shape, axis, shape[axis] + 1) : shape,
      dtype,
    }),
    lower(target, [source], attributes) {
      const { axis, dtype, includeInitial } = attributes;
      const totals = includeInitial ? target.slice(axis, 1, source.shape[axis]) : target;
      emit(running, [totals], [termsIn(dtype, source)], attributes);
      // Last, because the target may overlap the input.
      if (includeInitial) copyInto(target.slice(axis, 0, 1), scalarView(identity, dtype));
    },
  });
}

export const CUMSUM = scan('cumsum', 0);
export const CUMPROD = scan('cumprod', 1);
export const NANCUMSUM = scan('nancumsum', 0);
export const NANCUMPROD = scan('nancumprod', 1);
