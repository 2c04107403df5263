// Indices among which there are index arrays or masks: NumPy's advanced indexing.

import { dtypes } from '../../core/dtype.js';
import { fail, showShape } from '../../core/errors.js';
import { checkRank, MAX_RANK, padShape, range, sameShape } from '../../core/shape.js';
import { View } from '../../core/view.js';
import { choose } from '../../primitives/elementwise/common.js';
import { scalarView } from '../../primitives/support/constants.js';
import { seam } from '../../runtime/emit.js';
import { type BasicIndex, type Slice, selectBasic } from './basic-index.js';
import { maskPositions, maskValues } from './mask.js';
import { fitValue, unravel } from './positions.js';
import {
  type AxisIndex,
  assignSelected,
  gather,
  type Selection,
  select,
  selectSlices,
} from './selection.js';

export type AnyIndex = BasicIndex | View;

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

/** Beside an array, an integer counts as one too. */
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
    return { ...mask, indices: scalarView(false, dtypes.bool).broadcastTo(covered) };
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
      arrays.push({ indices: index.withNewAxes([0]), axis: axis++, label });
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

function selectionOf(planned: Plan): Selection {
  const { view, arrays, place } = planned;
  const mask = loneMask(planned);
  // Where a mask's axes can be seen as one, its flat positions serve as they are.
  const merged =
    mask && view.reshape(view.shape.toSpliced(mask.axis, mask.indices.rank, mask.indices.size));
  if (mask === undefined || merged === undefined) {
    const hasMask = arrays.some(({ indices }) => isMask(indices));
    return select(view, hasMask ? arrays.flatMap(expandMask) : arrays, place);
  }
  return select(merged, [{ ...mask, indices: maskPositions(mask.indices) }], place);
}

/** The commonest indices need no plan: an array or a mask for the first axis, or a mask of all. */
function simpleIndex(whole: View, indices: readonly AnyIndex[]): View | undefined {
  const first = indices[0];
  if (indices.length > 1 || !(first instanceof View) || whole.rank === 0) return undefined;
  if (!isMask(first) || sameShape(first.shape, whole.shape)) return first;
  return first.rank === 1 && first.size === whole.shape[0] ? first : undefined;
}

/** A copy of what `indices` select. */
export function readIndexed(whole: View, indices: readonly AnyIndex[]): View {
  const simple = simpleIndex(whole, indices);
  if (simple !== undefined && isMask(simple) && simple.rank === whole.rank)
    return maskValues(simple, whole);
  if (simple !== undefined)
    return gather(selectSlices(whole, isMask(simple) ? maskPositions(simple) : simple, 0));
  const planned = plan(whole, indices);
  const mask = loneMask(planned)?.indices;
  if (mask?.rank === planned.view.rank) return maskValues(mask, planned.view);
  return gather(selectionOf(planned));
}

/** Writes a value that is the same for everything that the mask selects, without counting. */
function blend({ view, place }: Plan, { indices: mask, axis }: AxisIndex, value: View): void {
  const maskAxes = range(mask.rank).map((each) => axis + each);
  const shape = view.withoutAxes(maskAxes).shape.toSpliced(place, 0, 1);
  const fitted = fitValue(value, shape);
  const spread = (fitted.reshape(padShape(fitted.shape, shape.length)) as View)
    .withoutAxes([place])
    .withNewAxes(maskAxes);
  const flags = mask.withNewAxes(
    range(view.rank)
      .slice(axis + mask.rank)
      .map((each) => each - axis),
  );
  writeWhere(view, flags, spread);
}

function writeWhere(target: View, flags: View, value: View): void {
  choose(flags, value, target, target.dtype, target);
}

/**
 * Blending rewrites every element, which is slow for a few long rows, and could undo another
 * thread's write to shared memory.
 */
function prefersBlending(view: View, mask: View): boolean {
  if (seam.recorder !== undefined) return true;
  if (mask.size !== view.size) return false;
  return !view.storage.isShared;
}

function writePlanned(planned: Plan, value: View): void {
  const { view, place } = planned;
  const mask = loneMask(planned);
  if (mask !== undefined && prefersBlending(view, mask.indices)) {
    const selectedRank = view.rank - mask.indices.rank + 1;
    if ((value.shape.at(place - selectedRank) ?? 1) === 1) {
      blend(planned, mask, value);
      return;
    }
  }
  assignSelected(selectionOf(planned), value);
}

export function writeIndexed(whole: View, indices: readonly AnyIndex[], value: View): void {
  const simple = simpleIndex(whole, indices);
  if (simple !== undefined && !isMask(simple)) {
    assignSelected(selectSlices(whole, simple, 0), value);
  } else if (simple?.rank === whole.rank && value.rank === 0 && prefersBlending(whole, simple)) {
    writeWhere(whole, simple, value);
  } else writePlanned(plan(whole, indices), value);
}
