// Rules that choose the number of equal bins from the values. Each gives a width, and the range
// over that width is rounded up. The quotient is often whole but for rounding, as with 'sqrt' of
// 100 values, so the steps round as NumPy's do, in float32 where its are.

import { dtypes, isInexact } from '../../core/dtype.js';
import { fail } from '../../core/errors.js';
import { type NDArray, viewOf } from '../../core/ndarray.js';
import { workingFloat } from '../../core/promotion.js';
import type { View } from '../../core/view.js';
import { closeScope, openScope, wrap } from '../../memory/scope.js';
import { LESS_EQUAL, MULTIPLY } from '../../primitives/elementwise/common.js';
import { maskValues } from '../../primitives/indexing/mask.js';
import { SEARCHSORTED } from '../../primitives/sorting/search.js';
import { sortedList } from '../../primitives/sorting/sort.js';
import { castTo } from '../../primitives/support/copy.js';
import { sliced } from '../../primitives/support/views.js';
import { requireEager } from '../../runtime/reading.js';
import { multiply, subtract } from '../elementwise/arithmetic.js';
import { divide } from '../elementwise/division.js';
import { mean } from '../reductions/mean.js';
import { std } from '../reductions/variance.js';
import { readAt } from '../support/read.js';
import { endsOf, equalEdges } from './bins.js';
import { quantile } from './quantile.js';

const { PI } = Math;

export const BIN_RULES = [
  'auto',
  'fd',
  'doane',
  'scott',
  'stone',
  'rice',
  'sturges',
  'sqrt',
] as const;

export type BinRule = (typeof BIN_RULES)[number];

/** The values within the range, of which at least two differ. */
interface Sample {
  readonly values: View;
  readonly count: number;
  /** From the least to the greatest. */
  readonly spread: number;
  /** The first and last edge. */
  readonly ends: readonly View[];
  /** Rounds to the float dtype of the values. */
  readonly round: (value: number) => number;
}

const numberAt = (view: View, index = 0): number => Number(readAt(view, index));
const numberOf = (x: NDArray): number => numberAt(viewOf(x));

/** The difference of two ends, rounded once even if they are 64-bit integers. */
function distanceBetween(ends: readonly View[]): number {
  const [low, high] = ends.map((end) => readAt(end, 0));
  if (typeof low === 'bigint') return Number((high as bigint) - low);
  const distance = Number(high) - Number(low);
  return workingFloat(ends[0].dtype) === dtypes.float32 ? Math.fround(distance) : distance;
}

const asFloats = (values: View): NDArray => wrap(castTo(values, workingFloat(values.dtype)));

/** How far the float64 `1 / 3` falls short of a third. */
const THIRD_ERROR = 2 ** -54 / 3;

/**
 * `count ** (1 / 3)`, correctly rounded if `count` is a cube. V8's own power can be a unit off,
 * which would give 216 values another number of bins than NumPy does.
 */
function cubeRoot(count: number): number {
  const root = Math.cbrt(count);
  return root - root * THIRD_ERROR * Math.log(count);
}

/** The same for `count ** (-1 / 3)`. */
function inverseCubeRoot(count: number): number {
  const root = Math.cbrt(count);
  // With so few digits, its product with a whole root is exact.
  const rough = Math.fround(1 / root);
  return rough + (1 - rough * root + THIRD_ERROR * Math.log(count)) / root;
}

const sqrt = ({ spread, count }: Sample): number => spread / Math.sqrt(count);
const sturges = ({ spread, count }: Sample): number => spread / (Math.log2(count) + 1);
const rice = ({ spread, count, round }: Sample): number =>
  round(spread / round(2 * cubeRoot(count)));

function scott({ values, count, round }: Sample): number {
  const factor = ((24 * Math.sqrt(PI)) / count) ** (1 / 3);
  return round(round(factor) * numberOf(std(asFloats(values))));
}

/** Freedman and Diaconis's rule, from the interquartile range. */
function fd({ values, count }: Sample): number {
  const quartiles = viewOf(quantile(wrap(values), [0.25, 0.75]));
  return 2 * (numberAt(quartiles, 1) - numberAt(quartiles, 0)) * inverseCubeRoot(count);
}

/** Sturges's rule, with more bins for a skewed sample. */
function doane({ values, count, spread }: Sample): number {
  const x = asFloats(values);
  const deviation = numberOf(std(x));
  if (count < 3 || deviation === 0) return 0;
  const scores = divide(subtract(x, mean(x)), deviation);
  const skewness = numberOf(mean(multiply(multiply(scores, scores), scores)));
  const skewnessError = Math.sqrt((6 * (count - 2)) / ((count + 1) * (count + 3)));
  return spread / (1 + Math.log2(count) + Math.log2(1 + Math.abs(skewness) / skewnessError));
}

/** The sum of the squared shares of some sorted values that fall in each of `bins` equal bins. */
function squaredShares(sorted: View, ends: readonly View[], bins: number): number {
  const mark = openScope();
  try {
    const edges = equalEdges(ends, bins, sorted.dtype);
    const starts = SEARCHSORTED([sorted, edges], { isRight: false });
    let total = 0;
    for (let bin = 0, start = 0; bin < bins; bin++) {
      const end = bin === bins - 1 ? sorted.size : numberAt(starts, bin + 1);
      total += ((end - start) / sorted.size) ** 2;
      start = end;
    }
    return total;
  } finally {
    closeScope(mark, undefined);
  }
}

/** The width whose squared error is least, as estimated by leaving out each value in turn. */
function stone({ values, count, spread, ends, round }: Sample): number {
  const sorted = sortedList(viewOf(asFloats(values)));
  let best = { width: spread, error: Infinity };
  for (let bins = 1; bins <= Math.max(100, Math.sqrt(count)); bins++) {
    const width = round(spread / bins);
    const error = (2 - (count + 1) * squaredShares(sorted, ends, bins)) / width;
    if (error < best.error) best = { width, error };
  }
  return best.width;
}

const auto = (sample: Sample): number =>
  Math.min(Math.max(fd(sample), sqrt(sample) / 2), sturges(sample));

const WIDTHS = { auto, fd, doane, scott, stone, rice, sturges, sqrt };

/** The rules whose width NumPy keeps in the dtype of the values. */
const ROUNDED: readonly BinRule[] = ['scott', 'stone', 'rice'];

function valuesBetween(values: View, [first, last]: readonly View[]): View {
  const dtype = workingFloat(values.dtype);
  const tests = [LESS_EQUAL([first, values], { dtype }), LESS_EQUAL([values, last], { dtype })];
  return maskValues(MULTIPLY(tests, { dtype: dtypes.bool }), values);
}

/** How many bins a rule gives. Without `hasRange`, the `ends` are the extremes of the values. */
export function countByRule(
  rule: BinRule,
  all: View,
  ends: readonly View[],
  hasRange: boolean,
): number {
  requireEager('the number of bins depends on values', 'give bins as a number or as edges');
  // This checks the range, and widens one that is a single point.
  const outer = equalEdges(ends, 1, hasRange ? dtypes.float64 : workingFloat(all.dtype));
  const widened = [0, 1].map((end) => sliced(outer, 0, end, 1));
  const values = hasRange ? valuesBetween(all, widened) : all;
  const spread = values.size && distanceBetween(hasRange ? endsOf(values, undefined) : ends);
  if (spread === 0) return 1;

  const round = workingFloat(values.dtype) === dtypes.float32 ? Math.fround : Number;
  const estimate = WIDTHS[rule]({ values, count: values.size, spread, ends, round });
  if (estimate === 0) return 1;
  const width = isInexact(values.dtype) ? estimate : Math.max(estimate, 1);
  const quotient = (hasRange ? distanceBetween(widened) : spread) / width;
  const bins = Math.ceil(!hasRange && ROUNDED.includes(rule) ? round(quotient) : quotient);
  if (bins >= 1 && Number.isSafeInteger(bins)) return bins;
  return fail('ERR_ND_VALUE', `the rule '${rule}' gives ${bins} bins of width ${width}`);
}
