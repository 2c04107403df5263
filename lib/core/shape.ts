import { fail, showShape } from './errors.js';

export type Shape = readonly number[];

/** C puts the last axis innermost in memory, and F (Fortran) the first. */
export type Order = 'C' | 'F';

export const MAX_RANK = 32;

/** Not read in place, for the reason under "Storage" in docs/architecture.md. */
const MAX_SIZE = Number.MAX_SAFE_INTEGER;

/** The number of elements. As in NumPy, the other axes must not be too large even if one is 0. */
export function sizeOf(shape: Shape): number {
  let size = 1;
  let isEmpty = false;
  for (let axis = 0; axis < shape.length; axis++) {
    if (shape[axis] === 0) isEmpty = true;
    else size *= shape[axis];
  }
  if (size > MAX_SIZE) {
    fail('ERR_ND_TOO_LARGE', `shape ${showShape(shape)} has more than 2^53 elements`);
  }
  return isEmpty ? 0 : size;
}

export function checkRank(rank: number): void {
  if (rank > MAX_RANK) fail('ERR_ND_SHAPE', `rank ${rank} is above the limit of ${MAX_RANK}`);
}

export function denseStrides(shape: Shape, order: Order = 'C'): number[] {
  const strides: number[] = new Array(shape.length);
  let stride = 1;
  for (let step = 0; step < shape.length; step++) {
    const axis = order === 'C' ? shape.length - 1 - step : step;
    strides[axis] = stride;
    stride *= shape[axis] || 1;
  }
  return strides;
}

const LIST_STRIDES: Shape = [1];

/** `denseStrides`, for a view. Views share their strides, so the commonest need not be made. */
export function packedStrides(shape: Shape, order?: Order): Shape {
  if (shape.length < 2) return shape.length === 0 ? shape : LIST_STRIDES;
  return shape.length === 2 && order !== 'F' ? [shape[1] || 1, 1] : denseStrides(shape, order);
}

/** Does what `shape.with(axis, value)` does, several times faster. */
export function withEntry(shape: Shape, axis: number, value: number): Shape {
  const changed: number[] = new Array(shape.length);
  for (let at = 0; at < shape.length; at++) changed[at] = at === axis ? value : shape[at];
  return changed;
}

/**
 * Gives a whole number in the form that V8 uses for small integers, and 0 for -0. Arithmetic can
 * leave a whole number stored as a double. One of those makes its whole list a list of doubles, and
 * code that has seen such a list converts every other that it reads, which slows small ops.
 */
export function asPlainInteger(whole: number): number {
  return Math.trunc(whole + 0);
}

export function sameShape(a: Shape, b: Shape): boolean {
  if (a === b) return true;
  if (a.length !== b.length) return false;
  for (let axis = 0; axis < a.length; axis++) {
    if (a[axis] !== b[axis]) return false;
  }
  return true;
}

/** Whether `from` can be stretched to `to`, with their last axes lined up. */
export function broadcastsTo(from: Shape, to: Shape): boolean {
  const lead = to.length - from.length;
  if (lead < 0) return false;
  for (let axis = 0; axis < from.length; axis++) {
    if (from[axis] !== 1 && from[axis] !== to[lead + axis]) return false;
  }
  return true;
}

export function broadcastPair(a: Shape, b: Shape): Shape {
  if (broadcastsTo(b, a)) return a;
  if (broadcastsTo(a, b)) return b;
  const shape: number[] = new Array(Math.max(a.length, b.length));
  for (let back = 1; back <= shape.length; back++) {
    const ofA = back <= a.length ? a[a.length - back] : 1;
    const ofB = back <= b.length ? b[b.length - back] : 1;
    if (ofA !== ofB && ofA !== 1 && ofB !== 1) {
      fail('ERR_ND_SHAPE', `shapes ${showShape(a)} and ${showShape(b)} do not broadcast`);
    }
    shape[shape.length - back] = ofA === 1 ? ofB : ofA;
  }
  return shape;
}

/** Puts ones in front, up to `rank`. */
export function padShape(shape: Shape, rank: number): Shape {
  return shape.length >= rank ? shape : [...new Array(rank - shape.length).fill(1), ...shape];
}

/** `[0, 1, …, count - 1]` */
export function range(count: number): number[] {
  const numbers: number[] = new Array(count);
  for (let number = 0; number < count; number++) numbers[number] = number;
  return numbers;
}

export function broadcastAll(shapes: readonly Shape[]): Shape {
  return shapes.reduce(broadcastPair, []);
}

/** Negative indices count from the end. */
export function wrapIndex(index: number, size: number, axis?: number): number {
  if (index >= -size && index < size) return index < 0 ? index + size : index;
  const where = axis === undefined ? '' : `axis ${axis} of `;
  return fail('ERR_ND_INDEX', `index ${index} is out of range for ${where}size ${size}`);
}
