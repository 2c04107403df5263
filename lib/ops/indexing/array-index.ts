// Indices among which there are index arrays or masks: NumPy's advanced indexing.

import { dtypes } from '../../core/dtype.js';
import { fail, showShape } from '../../core/errors.js';
import { checkRank, MAX_RANK, range, sameShape } from '../../core/shape.js';
import { View } from '../../core/view.js';
import { type BasicIndex, type Slice, selectBasic } from '../../primitives/indexing/basic-index.js';
import { GATHER, takeSlices } from '../../primitives/indexing/gather.js';
import { unravel } from '../../primitives/indexing/indices.js';
import { maskPositions, maskValues } from '../../primitives/indexing/mask.js';
import { type OnAxes, onMaskedAxes } from '../../primitives/indexing/picks.js';
import { PUT_MASK } from '../../primitives/indexing/put-mask.js';
import { putAt, putSlices } from '../../primitives/indexing/scatter.js';
import { scalarView } from '../../primitives/support/constants.js';
import { broadcasted, withNewAxes } from '../../primitives/support/views.js';

export type AnyIndex = BasicIndex | View;

/** An index array and the axis that it indexes. */
interface AxisIndex {
  readonly indices: View;
  readonly axis: number;
  /** The axis as the user counts it, for messages. */
  readonly label: number;
}

/** What is left to do once the basic indices are applied. */
interface Plan {
  readonly view: View;
  /** A mask covers as many axes as it has, from `axis` on. */
  readonly arrays: readonly AxisIndex[];
  /** Where the arrays' axes go among the others. */
  readonly place: number;
}

const WHOLE: Slice = { start: undefined, stop: undefined, step: 1 };

const isMask = (indices: View): boolean => indices.dtype === dtypes.bool;

function axesConsumed(index: AnyIndex): number {
  if (index instanceof View) return isMask(index) ? index.rank : 1;
  return index === null || index === '...' ? 0 : 1;
}

/** As in NumPy, an integer counts as an index array when there are others. */
function areArraysAdjacent(indices: readonly AnyIndex[]): boolean {
  const counts = indices.map((index) => index instanceof View || typeof index === 'number');
  return !counts.slice(counts.indexOf(true), counts.lastIndexOf(true)).includes(false);
}

/** As in NumPy, a mask's axis of size 0 matches an axis of any size, and selects none of it. */
function fitMask(view: View, mask: AxisIndex): AxisIndex {
  const { indices, axis, label } = mask;
  const covered = view.shape.slice(axis, axis + indices.rank);
  if (sameShape(covered, indices.shape)) return mask;
  if (indices.shape.every((size, each) => size === 0 || size === covered[each])) {
    return { ...mask, indices: broadcasted(scalarView(false, dtypes.bool), covered) };
  }
  const found = `the sizes ${showShape(covered)} from axis ${label}`;
  return fail(
    'ERR_ND_INDEX',
    `a mask of shape ${showShape(indices.shape)} does not match ${found}`,
  );
}

function plan(whole: View, indices: readonly AnyIndex[]): Plan {
  if (
    indices.length <= whole.rank &&
    indices.every((index) => index instanceof View && !isMask(index))
  ) {
    const arrays = (indices as View[]).map((each, axis) => ({ indices: each, axis, label: axis }));
    return { view: whole, arrays, place: 0 };
  }
  if (indices.length > 2 * MAX_RANK) fail('ERR_ND_INDEX', `${indices.length} indices are too many`);
  const unnamed = indices.reduce((left: number, index) => left - axesConsumed(index), whole.rank);
  const basic: BasicIndex[] = [];
  const arrays: AxisIndex[] = [];
  let axis = 0;
  let label = 0;
  for (const index of indices) {
    const consumed = index === '...' ? unnamed : axesConsumed(index);
    if (!(index instanceof View)) {
      basic.push(index);
      if (typeof index !== 'number') axis += index === null ? 1 : consumed;
    } else if (consumed === 0) {
      // A mask of rank 0 selects from a new axis.
      basic.push(null);
      arrays.push({ indices: withNewAxes(index, [0]), axis: axis++, label });
    } else {
      basic.push(...range(consumed).map(() => WHOLE));
      arrays.push({ indices: index, axis, label });
      axis += consumed;
    }
    label += consumed;
  }
  const view = selectBasic(whole, basic);
  checkRank(view.rank);
  const fitted = arrays.map((array) => (isMask(array.indices) ? fitMask(view, array) : array));
  return { view, arrays: fitted, place: areArraysAdjacent(indices) ? arrays[0].axis : 0 };
}

function loneMask({ arrays }: Plan): AxisIndex | undefined {
  return arrays.length === 1 && isMask(arrays[0].indices) ? arrays[0] : undefined;
}

function expandMask(array: AxisIndex): AxisIndex[] {
  const { indices, axis, label } = array;
  if (!isMask(indices)) return [array];
  return unravel(maskPositions(indices), indices.shape).map((coordinates, each) => ({
    indices: coordinates,
    axis: axis + each,
    label: label + each,
  }));
}

/** The first inputs of a gather or a scatter, and its attributes. */
function picksOf(planned: Plan): { inputs: View[]; picks: OnAxes } {
  const { view, arrays, place } = planned;
  const mask = loneMask(planned);
  if (mask !== undefined) {
    const picks = onMaskedAxes(mask.indices.rank, mask.axis, place);
    return { inputs: [view, maskPositions(mask.indices)], picks };
  }
  const hasMask = arrays.some(({ indices }) => isMask(indices));
  const expanded = hasMask ? arrays.flatMap(expandMask) : arrays;
  const inputs = [view];
  for (const { indices } of expanded) inputs.push(indices);
  const axes = expanded.map(({ axis }) => axis);
  const labels = expanded.map(({ label }) => label);
  return { inputs, picks: { axes, place, mode: 'raise', labels } };
}

/** The same, for any indices among which there is an array. */
export function picksAt(whole: View, indices: readonly AnyIndex[]): ReturnType<typeof picksOf> {
  return picksOf(plan(whole, indices));
}

/** The commonest indices need no plan: an array or a mask for the first axis, or a whole mask. */
function simpleIndex(whole: View, indices: readonly AnyIndex[]): View | undefined {
  const first = indices[0];
  if (indices.length > 1 || !(first instanceof View) || whole.rank === 0) return undefined;
  if (!isMask(first) || sameShape(first.shape, whole.shape)) return first;
  return first.rank === 1 && first.size === whole.shape[0] ? first : undefined;
}

/** A copy of what `indices` select. */
export function readIndexed(whole: View, indices: readonly AnyIndex[]): View {
  const simple = simpleIndex(whole, indices);
  if (simple !== undefined) {
    if (!isMask(simple)) return takeSlices(whole, simple, 0);
    if (simple.rank === whole.rank) return maskValues(simple, whole);
    return takeSlices(whole, maskPositions(simple), 0);
  }
  const planned = plan(whole, indices);
  const { view } = planned;
  const mask = loneMask(planned)?.indices;
  if (mask?.rank === view.rank) return maskValues(mask, view);
  const { inputs, picks } = picksOf(planned);
  return GATHER(inputs, picks);
}

/** Assigns `value` to what `indices` select, and returns the view that was written. */
export function writeIndexed(whole: View, indices: readonly AnyIndex[], value: View): View {
  const simple = simpleIndex(whole, indices);
  if (simple !== undefined) {
    if (!isMask(simple)) return putSlices(whole, simple, value, 0);
    return PUT_MASK([whole, simple, value], { axis: 0, place: 0 }, whole);
  }
  const planned = plan(whole, indices);
  const { view, place } = planned;
  const mask = loneMask(planned);
  if (mask !== undefined)
    return PUT_MASK([view, mask.indices, value], { axis: mask.axis, place }, view);
  const { inputs, picks } = picksOf(planned);
  return putAt([...inputs, value], picks);
}
