import { dtypes } from '../../core/dtype.js';
import { range } from '../../core/shape.js';
import { emit } from '../../runtime/emit.js';
import { type Kernel, kernel } from '../../runtime/kernel.js';
import { type ReductionAttributes, reducedShape } from '../reductions/define.js';
import { primitive } from '../support/define.js';
import { flat, toRows, withFilledLanes, writeRows } from '../support/rows.js';

/** The methods whose result is one of the elements. */
export const PICKING_METHODS = [
  'lower',
  'higher',
  'nearest',
  'invertedCdf',
  'closestObservation',
] as const;
export const QUANTILE_METHODS = [
  'linear',
  'midpoint',
  ...PICKING_METHODS,
  'averagedInvertedCdf',
  'interpolatedInvertedCdf',
  'hazen',
  'weibull',
  'medianUnbiased',
  'normalUnbiased',
] as const;

type Method = (typeof QUANTILE_METHODS)[number];

interface QuantileParameters {
  /** The level that stands for the largest element: 1, or 100 for percentiles. */
  readonly whole: number;
  readonly skipsNan: boolean;
}

export interface QuantileAttributes extends ReductionAttributes, QuantileParameters {
  readonly method: Method;
}

const KERNELS = Object.fromEntries(
  QUANTILE_METHODS.map((method) => [method, kernel<QuantileParameters>(`quantile.${method}`)]),
) as Record<Method, Kernel<QuantileParameters>>;

export function picksElement(method: Method): boolean {
  return (PICKING_METHODS as readonly Method[]).includes(method);
}

/**
 * The quantiles of each lane of the first input, at the levels in the second, whose axes lead the
 * result's. A lane with no elements gives NaN. Throws if a level is out of range.
 */
export const QUANTILE = primitive<QuantileAttributes>({
  name: 'quantile',
  result: (inputs, attributes) => ({
    shape: inputs[1].shape.concat(reducedShape(inputs[0].shape, attributes)),
    dtype: attributes.dtype,
  }),
  lower(target, [source, levels], attributes) {
    const { axes, dtype, method } = attributes;
    const lanes = withFilledLanes(source, axes, NaN, dtype);
    const inputs = [toRows(lanes, axes), flat(levels, dtypes.float64)];
    // The kernel writes one row for each level.
    writeRows(
      target,
      range(target.rank).slice(levels.rank),
      (rows) => emit(KERNELS[method], [rows], inputs, attributes),
      picksElement(method) ? dtype : dtypes.float64,
    );
  },
});
