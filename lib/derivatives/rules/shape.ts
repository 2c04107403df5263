// Copies, and the ops that only move elements.

import { dtypes } from '../../core/dtype.js';
import { type NDArray, viewOf } from '../../core/ndarray.js';
import { padShape, range, type Shape, sizeOf } from '../../core/shape.js';
import { wrap } from '../../memory/scope.js';
import { stack } from '../../ops/shape/join.js';
import { sliceAlong } from '../../ops/support/slice-along.js';
import { rampView } from '../../primitives/creation/ranges.js';
import { zerosView } from '../../primitives/creation/zeros.js';
import { onAxis } from '../../primitives/indexing/picks.js';
import { SCATTER } from '../../primitives/indexing/scatter.js';
import type { PadMode } from '../../primitives/shape/pad.js';
import { type Backward, CONSTANT, forEach, type Rules, rule, type Shares } from '../rule.js';
import { addAt } from './add-at.js';
import { AS_IT_IS, RESHAPE_BACK } from './views.js';

/** Cuts `g` along an axis into parts of these lengths. */
function parts(g: NDArray, axis: number, lengths: readonly number[]): (() => NDArray)[] {
  let end = 0;
  return lengths.map((length) => {
    const start = end;
    end += length;
    return () => sliceAlong(g, axis, start, length);
  });
}

type Pad = Backward<{ widths: readonly number[]; mode: PadMode }>;

/** A later axis's borders cover the corners, so the axes are undone from the last. */
function unpadConstant({ g, types: [{ shape }], attributes: { widths }, wanted }: Pad): Shares {
  const borders: NDArray[] = [];
  let middle = g;
  for (let axis = shape.length - 1; axis >= 0; axis--) {
    const [before, inside, after] = parts(middle, axis, [
      widths[2 * axis],
      shape[axis],
      widths[2 * axis + 1],
    ]);
    if (wanted[1]) borders.unshift(before().sum(), after().sum());
    middle = inside();
  }
  return [middle, () => (borders.length > 0 ? stack(borders).reshape([-1, 2]) : null)];
}

/** Padding a list of the positions along an axis tells where each slice came from. */
function unpadCopies({ g, types: [{ shape }], attributes: { widths }, again }: Pad): Shares {
  const unpad = (padded: NDArray, size: number, axis: number): NDArray => {
    if (padded.shape[axis] === size) return padded;
    const positions = wrap(rampView(size, 0, 1, dtypes.int64));
    const sources = again([positions], { widths: widths.slice(2 * axis, 2 * axis + 2) });
    const total = wrap(zerosView(padded.shape.with(axis, size), viewOf(g).dtype));
    return addAt(SCATTER, onAxis(axis), total, [sources], padded);
  };
  return [shape.reduce(unpad, g)];
}

export const SHAPE: Rules = {
  ...forEach('cast fill assign', AS_IT_IS),
  reshapeCopy: RESHAPE_BACK,
  concatenate: rule<{ axis: number }>('nothing', ({ g, types, attributes: { axis } }) =>
    parts(
      g,
      axis,
      types.map(({ shape }) => shape[axis]),
    ),
  ),
  concatenateFlat: rule('nothing', ({ g, types }) =>
    parts(
      g,
      0,
      types.map(({ shape }) => sizeOf(shape)),
    ).map((part, at) => () => part().reshape(types[at].shape)),
  ),
  stack: rule<{ axis: number }>('nothing', ({ g, types, attributes: { axis } }) =>
    types.map((_, at) => () => sliceAlong(g, axis, at, 1).squeeze(axis)),
  ),
  repeat: rule<{ axis: number; count: number }>(
    'nothing',
    ({ g, types: [{ shape }], attributes: { axis, count } }) => [
      g.reshape(shape.toSpliced(axis + 1, 0, count)).sum(axis + 1),
    ],
  ),
  tile: rule<{ reps: Shape }>('nothing', ({ g, types: [{ shape }], attributes }) => {
    const [sizes, reps] = [shape, attributes.reps].map((list) => padShape(list, g.ndim));
    const fold = (tiled: NDArray, axis: number): NDArray =>
      reps[axis] === 1
        ? tiled
        : tiled.reshape(tiled.shape.toSpliced(axis, 1, reps[axis], sizes[axis])).sum(axis);
    return [range(g.ndim).reduce(fold, g)];
  }),
  roll: rule<{ shifts: Shape }>('nothing', ({ g, attributes: { shifts }, again }) => [
    again([g], { shifts: shifts.map((shift, axis) => (shift === 0 ? 0 : g.shape[axis] - shift)) }),
  ]),
  rollFlat: rule<{ shift: number }>('nothing', ({ g, attributes: { shift }, again }) => [
    again([g], { shift: shift === 0 ? 0 : g.size - shift }),
  ]),
  pad: rule('nothing', (pad: Pad) =>
    pad.attributes.mode === 'constant' ? unpadConstant(pad) : unpadCopies(pad),
  ),
  ...forEach('blank constant ramp zeros checkExponents checkGeometricEnd', CONSTANT),
  ...forEach('sumRepeats repeatPositions insertPositions', CONSTANT),
};
