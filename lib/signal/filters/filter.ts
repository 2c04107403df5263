// One form for both kinds of coefficients, so that running a filter is written once.

import type { DType, IntegerDType } from '../../../types/dtype.js';
import type { DTypeOf, Promote } from '../../../types/promotion.js';
import { type DTypeInfo, requireReal } from '../../core/dtype.js';
import { fail, showShape } from '../../core/errors.js';
import { type NDArray, viewOf } from '../../core/ndarray.js';
import { promote, quotientOf, realOf, widenHalf } from '../../core/promotion.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { ones } from '../../ops/creation/filled.js';
import { concatenate } from '../../ops/shape/join.js';
import { toView } from '../../ops/support/convert.js';
import { zerosView } from '../../primitives/creation/zeros.js';
import { DIVIDE } from '../../primitives/elementwise/common.js';
import { CONCATENATE_FLAT } from '../../primitives/shape/concatenate.js';
import { CHECK_DENOMINATORS, FILTER_CASCADE } from '../../primitives/signal/cascade.js';
import { POLYPHASE } from '../../primitives/signal/polyphase.js';
import { castTo } from '../../primitives/support/copy.js';
import { reshaped, sliced, withNewAxes, withoutAxes } from '../../primitives/support/views.js';

/** The dtype that a filter computes in: float64 for integers, and float32 for the half types. */
export type FilterDType<D extends DType> = D extends 'bool' | IntegerDType
  ? 'float64'
  : Promote<D, 'float32'>;

/** The dtype of a filter's result, from its coefficients' dtype `C` and its signal. */
export type FilteredDType<C extends DType, X> = FilterDType<Promote<C, DTypeOf<X>>>;

/** The dtype that a numerator and a denominator have in common. */
export type TransferDType<B, A> = Promote<DTypeOf<B>, DTypeOf<A>>;

export interface FilterAxisOptions {
  /** The axis of time. Every other axis counts channels. @default -1 */
  axis?: number;
}

export interface Filter {
  /** `[stages, 2, order + 1]`: each stage's numerator, and its denominator, which starts with 1. */
  readonly coefficients: View;
  /** If not, there is one stage, and only its numerator counts. */
  readonly isRecursive: boolean;
  /** That of the results. */
  readonly dtype: DTypeInfo;
}

export function filterDType(arrays: readonly View[]): DTypeInfo {
  return widenHalf(quotientOf(arrays.map(({ dtype }) => dtype).reduce(promote)));
}

export function toSections(sos: unknown): View {
  const view = toView(sos);
  requireReal(view.dtype, 'sos');
  if (view.rank !== 2 || view.shape[0] === 0 || view.shape[1] !== 6) {
    const expected = 'sos must have a row of 6 coefficients for each section';
    fail('ERR_ND_SHAPE', `${expected}, got shape ${showShape(view.shape)}`);
  }
  return view;
}

/** A number stands for a list of one. */
export function toCoefficients(value: unknown, what: string): View {
  const view = toView(value);
  requireReal(view.dtype, what);
  if (view.rank > 1 || view.size === 0) {
    const expected = `${what} must be a flat list of at least one coefficient`;
    fail('ERR_ND_SHAPE', `${expected}, got shape ${showShape(view.shape)}`);
  }
  return view.rank === 0 ? withNewAxes(view, [0]) : view;
}

function normalized(stages: View, dtype: DTypeInfo, isRecursive: boolean): Filter {
  const real = realOf(dtype);
  const given = castTo(stages, real);
  const leads = sliced(sliced(given, 1, 1, 1), 2, 0, 1);
  CHECK_DENOMINATORS([withoutAxes(leads, [1, 2])], { areSums: false });
  return { coefficients: DIVIDE([given, leads], { dtype: real }), isRecursive, dtype };
}

/** `signals` are the arrays that it will filter, whose dtypes count too. */
export function filterOfSections(sos: unknown, signals: readonly View[]): Filter {
  const sections = toSections(sos);
  const stages = reshaped(sections, [sections.shape[0], 2, 3]);
  return normalized(stages, filterDType([sections, ...signals]), true);
}

/** The same, from a numerator and a denominator. */
export function filterOfTransfer(b: unknown, a: unknown, signals: readonly View[]): Filter {
  const lists = [toCoefficients(b, 'b'), toCoefficients(a, 'a')];
  const dtype = filterDType([...lists, ...signals]);
  const real = realOf(dtype);
  const size = Math.max(lists[0].size, lists[1].size);
  const padded = lists.flatMap((list) => [list, zerosView([size - list.size], real)]);
  const stages = reshaped(CONCATENATE_FLAT(padded, { dtype: real }), [1, 2, size]);
  return normalized(stages, dtype, lists[1].size > 1);
}

/** For each stage, a signal like `x` with one sample for each delay. */
export function stateShape({ coefficients: { shape } }: Filter, x: View, axis: number): number[] {
  return [shape[0], ...x.shape.with(axis, shape[2] - 1)];
}

/** The filtered signal. With a state to start from, the final state follows it. */
export function runFilter(filter: Filter, x: View, axis: number, state?: View): View[] {
  const { coefficients, dtype } = filter;
  // The kernels cast a real signal as they read it.
  const signal = dtype.kind === 'complex' ? castTo(x, dtype) : x;
  const states = state === undefined ? [] : [castTo(state, dtype)];
  if (filter.isRecursive) return FILTER_CASCADE([signal, coefficients, ...states], { axis });

  const taps = withoutAxes(sliced(coefficients, 1, 0, 1), [0, 1]);
  const [length, order] = [x.shape[axis], taps.size - 1];
  const sums = (offset: number, count: number, ...initial: View[]): View =>
    POLYPHASE([signal, taps, ...initial], { axis, up: 1, down: 1, offset, length: count });
  if (state === undefined) return [sums(0, length)];
  // The state is the sums that the samples so far have begun, for the results still to come.
  const begun = withoutAxes(states[0], [0]);
  const used = Math.min(length, order);
  const after = sums(length, order, sliced(begun, axis, used, order - used));
  return [sums(0, length, begun), withNewAxes(after, [0])];
}

/** The state, of shape `[stages, order]`, after an input that has always been 1. */
export function steadyState({ coefficients }: Filter): NDArray {
  const stages = wrap(coefficients);
  const [b, a] = [stages.get(':', 0), stages.get(':', 1)];
  const sums = a.sum(1);
  CHECK_DENOMINATORS([viewOf(sums)], { areSums: true });
  const gains = b.sum(1).divide(sums).expandDims(1);
  // Each delay holds its own term and those of all the delays behind it.
  const terms = b.subtract(gains.multiply(a)).get(':', ':0:-1');
  const levels = concatenate([ones([1, 1], { dtype: stages.dtype }), gains.get(':-1')]).cumprod(0);
  return terms.cumsum(1).flip({ axis: 1 }).multiply(levels);
}
