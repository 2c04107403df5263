import { dtypes } from '../../core/dtype.js';
import { quotientOf } from '../../core/promotion.js';
import { range, withEntry } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { emit } from '../../runtime/emit.js';
import { type Kernel, kernel } from '../../runtime/kernel.js';
import { type ReductionAttributes, reducedShape } from '../reductions/define.js';
import { NO_OUT, primitive, primitiveOfSeveral } from '../support/define.js';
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

export interface QuantileParameters {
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

const WEIGHTED_KERNEL = kernel<QuantileParameters>('weightedQuantile');
const COMPLEX_KERNEL = kernel<{ skipsNan: boolean }>('complexMedian');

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

/**
 * Where the weighted quantiles lie in each lane along the last axis, which must not be empty. The
 * other inputs are weights, which broadcast to the first, and a list of levels. A quantile that is
 * NaN has the position of one. Throws unless a lane's weights have a positive, finite sum.
 */
export const WEIGHTED_QUANTILE = primitive<QuantileParameters>({
  name: 'weightedQuantile',
  writesTo: NO_OUT,
  result: ([{ shape, rank }, , levels]) => ({
    shape: withEntry(shape, rank - 1, levels.size),
    dtype: dtypes.int64,
  }),
  lower(target, [lanes, weights, levels], attributes) {
    const last = [lanes.rank - 1];
    const isShared = weights.size === lanes.shape[last[0]];
    const rows = isShared ? weights : weights.broadcastTo(lanes.shape);
    const inputs = [
      toRows(lanes, last),
      toRows(rows, [rows.rank - 1], dtypes.float64),
      flat(levels, quotientOf(levels.dtype)),
    ];
    emit(WEIGHTED_KERNEL, [toRows(target, last)], inputs, attributes);
  },
});

/**
 * The median of each complex lane along the last axis, which must not be empty, and the positions
 * of the two elements that it is the mean of. That axis gets the sizes 1 and 2.
 */
export const COMPLEX_MEDIAN = primitiveOfSeveral<{ skipsNan: boolean }>({
  name: 'complexMedian',
  results: ([{ shape, rank, dtype }]) => [
    { shape: withEntry(shape, rank - 1, 1), dtype },
    { shape: withEntry(shape, rank - 1, 2), dtype: dtypes.int64 },
  ],
  lower(targets, [lanes], attributes) {
    const asRows = (view: View): View => toRows(view, [lanes.rank - 1]);
    emit(COMPLEX_KERNEL, targets.map(asRows), [asRows(lanes)], attributes);
  },
});
