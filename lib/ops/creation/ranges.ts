// Evenly spaced values.

import type { DType } from '../../../types/dtype.js';
import type { BinaryResult, Common, DTypeOf, Promote } from '../../../types/promotion.js';
import { type DTypeInfo, dtypes, isInteger, toOptionalDType } from '../../core/dtype.js';
import { fail, show } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { promoteAll, quotientOf, realOf, widenHalf } from '../../core/promotion.js';
import { dtypeOfScalar } from '../../core/scalar.js';
import { broadcastPair, checkRank, padShape, withEntry } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { RAMP, type Real, rampView } from '../../primitives/creation/ranges.js';
import { ADD, choose, DIVIDE, MULTIPLY, SUBTRACT } from '../../primitives/elementwise/common.js';
import { elementwise } from '../../primitives/elementwise/define.js';
import { copyInto } from '../../primitives/support/assign.js';
import { scalarView } from '../../primitives/support/constants.js';
import { castTo } from '../../primitives/support/copy.js';
import { reshaped, sliced } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import {
  readOptions,
  splitOptions,
  toAxis,
  toBoolean,
  toCount,
  unwrapScalar,
} from '../support/arguments.js';
import { commonDType, type Operand, operandView, toOperand } from '../support/operands.js';
import { readAt } from '../support/read.js';
import type { DTypeOptions } from './from-values.js';

function toReal(value: unknown): Real {
  const scalar = unwrapScalar(value);
  if (typeof scalar === 'number' || typeof scalar === 'bigint') return scalar;
  return fail('ERR_ND_ARGUMENT', `start, stop and step must be numbers, got ${show(value)}`);
}

const isWhole = (term: Real): boolean => typeof term === 'bigint' || Number.isInteger(term);

/** The number of values and the first two, in exact arithmetic if a bigint is among integers. */
function measure(terms: readonly Real[]): [count: number, first: Real, second: Real] {
  const start = Number(terms[0]);
  const stop = Number(terms[1]);
  const step = Number(terms[2]);
  if (step === 0) fail('ERR_ND_VALUE', 'step must not be 0');
  if (terms.some((term) => typeof term === 'bigint') && terms.every(isWhole)) {
    const [from, to, by] = terms.map(BigInt);
    return [Math.max(Number((to - from + by - (by > 0n ? 1n : -1n)) / by), 0), from, from + by];
  }
  const steps = (stop - start) / step;
  if (Number.isNaN(steps)) {
    fail('ERR_ND_VALUE', `cannot count from ${start} to ${stop} by ${step}`);
  }
  // A span far below the step underflows to 0, but still holds its start.
  const holdsStart = step > 0 ? start < stop : start > stop;
  return [holdsStart ? Math.max(Math.ceil(steps), 1) : 0, start, start + step];
}

function roundedTo(dtype: DTypeInfo, value: Real): Real {
  if (dtype === dtypes.float64) return Number(value);
  if (dtype === dtypes.float32) return Math.fround(Number(value));
  return readAt(scalarView(value, dtype), 0) as Real;
}

/** As in NumPy, the step is the difference of the first two values once they are in the dtype. */
function arangeView(terms: readonly Real[], dtype: DTypeInfo): View {
  const [count, start, next] = measure(terms);
  if (dtype.kind === 'bool' && count > 2) fail('ERR_ND_DTYPE', 'bool can hold at most 2 values');
  const part = dtype.kind === 'bool' ? dtypes.float32 : realOf(dtype);
  const first = roundedTo(part, count > 0 ? start : 0);
  const second = roundedTo(part, count > 1 ? next : 0);
  const step = isInteger(dtype) ? BigInt(second) - BigInt(first) : Number(second) - Number(first);
  return rampView(count, first, step, dtype);
}

export interface Arange {
  <N extends Real, D extends DType = DTypeOf<N>>(
    stop: N,
    options?: DTypeOptions<D>,
  ): NDArray<NoInfer<D>>;
  <N extends Real, M extends Real, D extends DType = Common<N, M>>(
    start: N,
    stop: M,
    options?: DTypeOptions<D>,
  ): NDArray<NoInfer<D>>;
  <
    N extends Real,
    M extends Real,
    S extends Real,
    D extends DType = Promote<Common<N, M>, DTypeOf<S>>,
  >(
    start: N,
    stop: M,
    step: S,
    options?: DTypeOptions<D>,
  ): NDArray<NoInfer<D>>;
}

/**
 * The values from `start` (0 by default) up to but not including `stop`, `step` (1) apart.
 * Numbers give float64 and bigints int64.
 * @defaultOf dtype That of the arguments: float64 for numbers, and int64 for bigints
 * @example nd.arange(3) // => [0, 1, 2]
 * nd.arange(10, 0, -4, { dtype: 'int32' }) // => [10, 6, 2]
 */
export const arange = op(
  'arange',
  (...args: unknown[]): NDArray => {
    const [positional, options] = splitOptions<DTypeOptions>(args, 3);
    const { dtype } = readOptions(options, ['dtype']);
    if (positional.length === 3 && positional[2] === undefined) positional.pop();
    const given = (positional.length === 0 ? [undefined] : positional).map(toReal);
    const terms = given.length === 1 ? [0, given[0], 1] : [given[0], given[1], given[2] ?? 1];
    return wrap(arangeView(terms, toOptionalDType(dtype) ?? promoteAll(given.map(dtypeOfScalar))));
  },
  4,
) as Arange;

export interface LinspaceOptions<D extends DType = DType> extends DTypeOptions<D> {
  /** Whether `stop` is the last value. @default true */
  endpoint?: boolean;
  /** If `start` or `stop` is an array, the axis of the result that the values run along. @default 0 */
  axis?: number;
}

type Spaced<A, B> = BinaryResult<'quotient', A, B>;

export interface Linspace {
  <A extends ArrayLike, B extends ArrayLike, D extends DType = Spaced<A, B>>(
    start: A,
    stop: B,
    num?: number | bigint,
    options?: LinspaceOptions<D>,
  ): NDArray<NoInfer<D>>;
  <A extends ArrayLike, B extends ArrayLike, D extends DType = Spaced<A, B>>(
    start: A,
    stop: B,
    options: LinspaceOptions<D>,
  ): NDArray<NoInfer<D>>;
}

const FLOOR_DIVIDE = elementwise('floorDivide');

/** @internal The two ends, with size 1 on the new axis that the values run along, and that axis. */
export function aroundNewAxis(ends: readonly View[], axis: unknown): [ends: View[], axis: number] {
  const rank = Math.max(ends[0].rank, ends[1].rank);
  checkRank(rank + 1);
  // Checked here, so that a message has the shapes that the user gave.
  broadcastPair(ends[0].shape, ends[1].shape);
  const along = axis === undefined ? 0 : toAxis(axis, rank + 1);
  return [
    ends.map((end) => reshaped(end, padShape(end.shape, rank).toSpliced(along, 0, 1))),
    along,
  ];
}

interface Spacing {
  readonly count: number;
  readonly intervals: number;
  readonly hasEndpoint: boolean;
  /** The dtype to compute in. */
  readonly working: DTypeInfo;
  readonly dtype: DTypeInfo;
}

function withEnd(values: View, end: View, axis: number, { count, hasEndpoint }: Spacing): View {
  if (hasEndpoint && count > 1) copyInto(sliced(values, axis, count - 1, 1), end);
  return values;
}

/** `count` values from `from` on, along `axis`, `(to - from) / intervals` apart. */
function stepsBetween(from: View, to: View, axis: number, spacing: Spacing): View {
  const { count, intervals, working: dtype } = spacing;
  const wide = widenHalf(dtype);
  const span = SUBTRACT([to, from], { dtype });
  const step = DIVIDE([span, scalarView(intervals, dtype)], { dtype });
  // Where the step underflows to 0, each value is a fraction of the span instead.
  const factor = choose(step, step, span);
  const divisor = choose(step, scalarView(1, wide), scalarView(intervals, wide));

  const counter = rampView(count, 0, 1, wide);
  const column = reshaped(counter, withEntry(padShape([], span.rank), axis, count));
  const reused = span.rank === 1 && wide === dtype ? column : undefined;
  const values = DIVIDE([column, divisor], { dtype: wide, as: dtype }, reused);
  MULTIPLY([values, factor], { dtype }, values);
  return ADD([values, from], { dtype }, values);
}

function samplesBetween(ends: readonly Operand[], axis: unknown, spacing: Spacing): View {
  const { count, intervals, working, dtype } = spacing;
  const [start, stop] = ends;
  // Between plain numbers, one pass does the same arithmetic.
  if (typeof start === 'number' && typeof stop === 'number' && !isInteger(dtype)) {
    const step = (stop - start) / intervals;
    if (Number.isFinite(step) && step !== 0) {
      if (axis !== undefined) toAxis(axis, 1);
      const values = RAMP([], { count, first: 0 * step + start, step, working, dtype });
      return withEnd(values, scalarView(stop, working), 0, spacing);
    }
  }

  const views = ends.map((end) => operandView(end, working));
  const [[from, to], along] = aroundNewAxis(views, axis);
  const values = withEnd(stepsBetween(from, to, along, spacing), to, along, spacing);
  if (isInteger(dtype)) FLOOR_DIVIDE([values, scalarView(1, working)], { dtype: working }, values);
  return castTo(values, dtype);
}

/**
 * `num` (50 by default) evenly spaced values from `start` to `stop`. If those are arrays, the
 * values run along a new axis.
 * @defaultOf dtype That of `start` and `stop`, but float64 for integers
 * @example nd.linspace(0, 1, 5) // => [0, 0.25, 0.5, 0.75, 1]
 * nd.linspace([0, 10], 20, 3, { axis: 1 }) // => [[0, 10, 20], [10, 15, 20]]
 */
export const linspace = op(
  'linspace',
  (start: unknown, stop: unknown, ...rest: unknown[]): NDArray => {
    const [[num = 50], options] = splitOptions<LinspaceOptions>(rest, 1);
    const given = readOptions(options, ['axis', 'dtype', 'endpoint']);
    const count = toCount(num, 'num');
    const hasEndpoint = toBoolean(given.endpoint, 'endpoint', true);
    const ends = [toOperand(start), toOperand(stop)];
    const working = quotientOf(commonDType(ends[0], ends[1]));
    const dtype = toOptionalDType(given.dtype) ?? working;
    const intervals = Math.max(hasEndpoint ? count - 1 : count, 1);
    const spacing = { count, intervals, hasEndpoint, working, dtype };
    return wrap(samplesBetween(ends, given.axis, spacing));
  },
  4,
) as Linspace;
