// One element after another, in C order and in float64.

import { cStrides, positions, type Shape, sizeOf } from '../../support';

export type Fold = (slice: Float64Array) => number;

const { max, min } = Math;
const { is } = Object;
const { NaN: nan } = Number;

export const total: Fold = (slice) => slice.reduce((sum, value) => sum + value, 0);
export const largest: Fold = (slice) => slice.reduce((best, value) => max(best, value));
export const smallest: Fold = (slice) => slice.reduce((best, value) => min(best, value));

export const variance: Fold = (slice) => {
  const mean = total(slice) / slice.length;
  return total(slice.map((value) => (value - mean) ** 2)) / slice.length;
};

export function indexOfBest(best: Fold): Fold {
  return (slice) => {
    const wanted = best(slice);
    return slice.findIndex((value) => is(value, wanted));
  };
}

export function skippingNaN(fold: Fold): Fold {
  return (slice) => fold(slice.filter((value) => !is(value, nan)));
}

/** The flat positions of the elements, with `axes` moved innermost. */
function slicePositions(shape: Shape, axes: Shape): Int32Array {
  const order = [...shape.keys()].filter((axis) => !axes.includes(axis)).concat(axes);
  const strides = cStrides(shape);
  return positions(
    order.map((axis) => shape[axis]),
    order.map((axis) => strides[axis]),
  );
}

/** The elements behind each result of a reduction. */
export function slicesOf(values: ArrayLike<number>, shape: Shape, axes: Shape): Float64Array[] {
  const at = slicePositions(shape, axes);
  const moved = new Float64Array(at.length);
  for (let i = 0; i < at.length; i++) moved[i] = values[at[i]];
  const count = sizeOf(axes.map((axis) => shape[axis]));
  return Array.from({ length: at.length / count }, (_, i) =>
    moved.subarray(i * count, (i + 1) * count),
  );
}

export function runningSums(values: ArrayLike<number>, shape: Shape, axis: number): Float64Array {
  const at = slicePositions(shape, [axis]);
  const sums = new Float64Array(at.length);
  for (let i = 0; i < at.length; i++) {
    sums[at[i]] = values[at[i]] + (i % shape[axis] === 0 ? 0 : sums[at[i - 1]]);
  }
  return sums;
}
