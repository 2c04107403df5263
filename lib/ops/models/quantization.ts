// The parameters that say what an 8-bit integer stands for: `(q - zeroPoint) * scale`.

import type { DTypeOf } from '../../../types/promotion.js';
import { type DTypeInfo, dtypes, requireReal, toDType } from '../../core/dtype.js';
import { fail, show, showShape } from '../../core/errors.js';
import { type ArrayLike, isNDArray, type NDArray } from '../../core/ndarray.js';
import { fitsInteger } from '../../core/scalar.js';
import { broadcastsTo, type Shape } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { CHECK_SCALES, CHECK_ZERO_POINTS } from '../../primitives/models/quantize.js';
import { scalarView } from '../../primitives/support/constants.js';
import { reshaped } from '../../primitives/support/views.js';
import { toAxis } from '../support/arguments.js';
import { toView } from '../support/convert.js';

export type QuantizedDType = 'int8' | 'uint8';

export interface Quantization<Zero = ArrayLike> {
  /** The step between neighbouring integers: one positive number, or a list along `axis`. */
  scale: ArrayLike;
  /** The integer that stands for 0, or a list of them along `axis`. @default 0 */
  zeroPoint?: Zero;
  /** The axis that a list as `scale` or `zeroPoint` runs along. A list needs it. @default None */
  axis?: number;
}

export interface QuantizeOptions<D extends QuantizedDType = QuantizedDType, Zero = ArrayLike>
  extends Quantization<Zero> {
  /** The dtype of the result. Without it, `out` or an int8 or uint8 `zeroPoint` decides. */
  dtype?: D;
  /**
   * A writable array of the result's shape and dtype, which is filled and returned.
   * @default A new array
   */
  out?: NDArray<D>;
}

/** The dtype of 8-bit zero points, or else `Fallback`. */
export type QuantizedLike<Zero, Fallback> =
  DTypeOf<Zero> extends QuantizedDType ? DTypeOf<Zero> : Fallback;

export const QUANTIZE_OPTIONS = ['scale', 'zeroPoint', 'axis', 'dtype', 'out'] as const;

function isQuantized(dtype: DTypeInfo): boolean {
  return dtype === dtypes.int8 || dtype === dtypes.uint8;
}

export function requireQuantized(dtype: DTypeInfo, what: string): DTypeInfo {
  if (isQuantized(dtype)) return dtype;
  return fail('ERR_ND_DTYPE', `${what} must be int8 or uint8, got ${dtype.name}`);
}

export function quantizedDType(options: Partial<QuantizeOptions>, fallback: DTypeInfo): DTypeInfo {
  const { out, zeroPoint } = options;
  const name = options.dtype ?? (isNDArray(out) ? out.dtype : undefined);
  if (name === undefined) {
    const own = typeof zeroPoint === 'object' ? toView(zeroPoint).dtype : fallback;
    return isQuantized(own) ? own : fallback;
  }
  if (isNDArray(out) && out.dtype !== name) {
    fail('ERR_ND_DTYPE', `out is ${out.dtype}, but dtype is ${show(name)}`);
  }
  return requireQuantized(toDType(name), 'the result');
}

/** Shapes a parameter so that it broadcasts to `shape`. */
function aligned(view: View, what: string, shape: Shape, axis: number | undefined): View {
  requireReal(view.dtype, what);
  if (view.size === 1) return reshaped(view, []);
  if (view.rank === 1 && axis === undefined) {
    fail('ERR_ND_ARGUMENT', `${what} is a list, so an axis is needed`);
  }
  const spread =
    view.rank === 1 ? shape.map((_, each) => (each === axis ? view.size : 1)) : view.shape;
  if (spread.length !== shape.length || !broadcastsTo(spread, shape)) {
    const along = view.rank === 1 ? `axis ${axis} of ` : '';
    const shapes = `${showShape(view.shape)} does not fit ${along}shape ${showShape(shape)}`;
    fail('ERR_ND_SHAPE', `${what} of shape ${shapes}`);
  }
  return reshaped(view, spread);
}

function scalarScale(scale: number, working: DTypeInfo): View {
  const rounded = working === dtypes.float32 ? Math.fround(scale) : scale;
  if (rounded > 0 && rounded < Infinity) return scalarView(scale, working);
  return fail('ERR_ND_VALUE', `scale must be positive and finite in ${working.name}, got ${scale}`);
}

function scalarZeroPoint(zeroPoint: number, dtype: DTypeInfo, working: DTypeInfo): View {
  if (Number.isInteger(zeroPoint) && fitsInteger(zeroPoint, dtype)) {
    return scalarView(zeroPoint, working);
  }
  return fail('ERR_ND_VALUE', `zeroPoint must be an integer of ${dtype.name}, got ${zeroPoint}`);
}

/** The scale and the zero point of `dtype` values of `shape`, as floats that broadcast to it. */
export function parametersOf(
  { scale, zeroPoint = 0, axis }: Partial<Quantization>,
  shape: Shape,
  dtype: DTypeInfo,
  working: DTypeInfo,
): View[] {
  if (scale === undefined) fail('ERR_ND_ARGUMENT', 'needs a scale');
  const along = axis === undefined ? undefined : toAxis(axis, shape.length);
  const lowest = dtype === dtypes.int8 ? -128 : 0;
  const read = (value: unknown, what: string): View => aligned(toView(value), what, shape, along);
  return [
    typeof scale === 'number'
      ? scalarScale(scale, working)
      : CHECK_SCALES([read(scale, 'scale')], { dtype: working }),
    typeof zeroPoint === 'number'
      ? scalarZeroPoint(zeroPoint, dtype, working)
      : CHECK_ZERO_POINTS([read(zeroPoint, 'zeroPoint')], { dtype: working, lowest }),
  ];
}
