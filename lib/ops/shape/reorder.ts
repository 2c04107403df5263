// Views that move or reverse axes.

import type { DTypeOf } from '../../../types/promotion.js';
import { fail, showShape } from '../../core/errors.js';
import type { ArrayLike, Integers, NDArray } from '../../core/ndarray.js';
import { range } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { movedAxis, permuted, sliced } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { readOptions, toAxes, toAxis, toInteger, toWhole } from '../support/arguments.js';
import { toView, toViewOfRank } from '../support/convert.js';

export interface FlipOptions {
  /** The axes to reverse, or `null` for all of them. @default null */
  axis?: Integers | null;
}

/** @internal */
export function flipped(view: View, axis: number): View {
  return sliced(view, axis, view.shape[axis] - 1, view.shape[axis], -1);
}

/** @internal */
export function withAxesMoved(view: View, from: readonly number[], to: readonly number[]): View {
  const others = view.otherAxes(from);
  let next = 0;
  return permuted(
    view,
    range(view.rank).map((axis) => from[to.indexOf(axis)] ?? others[next++]),
  );
}

function withAxesSwapped(view: View, a: number, b: number): View {
  return permuted(view, range(view.rank).with(a, b).with(b, a));
}

/**
 * A view with the axes `source` moved to `destination`; the others keep their order.
 * @example nd.moveaxis(nd.zeros([2, 3, 4]), -1, 0).shape // => [4, 2, 3]
 */
export const moveaxis = op(
  'moveaxis',
  <X extends ArrayLike>(x: X, source: Integers, destination: Integers): NDArray<DTypeOf<X>> => {
    const view = toView(x);
    const from = toAxes(source, view.rank, 'source');
    const to = toAxes(destination, view.rank, 'destination');
    if (from.length !== to.length) {
      fail('ERR_ND_AXIS', `${from.length} source axes do not match ${to.length} destinations`);
    }
    return wrap(withAxesMoved(view, from, to));
  },
);

export interface RollaxisOptions {
  /** The axis that it is put before, or the rank to put it last. @default 0 */
  start?: number;
}

/**
 * A view with `axis` moved to just before the axis `start`. `moveaxis` is easier to follow.
 * @example nd.rollaxis(nd.zeros([2, 3, 4]), 2).shape // => [4, 2, 3]
 */
export const rollaxis = op(
  'rollaxis',
  <X extends ArrayLike>(x: X, axis: number, options?: RollaxisOptions): NDArray<DTypeOf<X>> => {
    const { start = 0 } = readOptions(options, ['start']);
    const view = toView(x);
    const [from, place] = [toAxis(axis, view.rank), toInteger(start, 'start')];
    const before = place === view.rank ? place : toAxis(place, view.rank);
    return wrap(movedAxis(view, from, from < before ? before - 1 : before));
  },
);

/**
 * A view with two axes exchanged.
 * @example nd.swapaxes(nd.zeros([2, 3, 4]), 0, 2).shape // => [4, 3, 2]
 */
export const swapaxes = op(
  'swapaxes',
  <X extends ArrayLike>(x: X, axis1: number, axis2: number): NDArray<DTypeOf<X>> => {
    const view = toView(x);
    const [a, b] = [toAxis(axis1, view.rank, 'axis1'), toAxis(axis2, view.rank, 'axis2')];
    return wrap(withAxesSwapped(view, a, b));
  },
);

/**
 * A view with the elements reversed along `axis`, or along every axis.
 * @example nd.flip([[1, 2], [3, 4]], { axis: 0 }) // => [[3, 4], [1, 2]]
 */
export const flip = op(
  'flip',
  <X extends ArrayLike>(x: X, options?: FlipOptions): NDArray<DTypeOf<X>> => {
    const { axis = null } = readOptions(options, ['axis']);
    const view = toView(x);
    const axes = axis === null ? range(view.rank) : toAxes(axis, view.rank);
    return wrap(axes.reduce(flipped, view));
  },
);

/**
 * A view with the second axis reversed.
 * @example nd.fliplr([[1, 2], [3, 4]]) // => [[2, 1], [4, 3]]
 */
export const fliplr = op(
  'fliplr',
  <X extends ArrayLike>(x: X): NDArray<DTypeOf<X>> => wrap(flipped(toViewOfRank(x, 2), 1)),
);

/**
 * A view with the first axis reversed.
 * @example nd.flipud([[1, 2], [3, 4]]) // => [[3, 4], [1, 2]]
 */
export const flipud = op(
  'flipud',
  <X extends ArrayLike>(x: X): NDArray<DTypeOf<X>> => wrap(flipped(toViewOfRank(x, 1), 0)),
);

export interface Rot90Options {
  /** The number of quarter turns. @default 1 */
  k?: number;
  /** The plane, in which the first axis turns towards the second. @default [0, 1] */
  axes?: Integers;
}

/**
 * A view turned anticlockwise by `k` right angles.
 * @example nd.rot90([[1, 2], [3, 4]]) // => [[2, 4], [1, 3]]
 */
export const rot90 = op(
  'rot90',
  <X extends ArrayLike>(x: X, options?: Rot90Options): NDArray<DTypeOf<X>> => {
    const { k = 1, axes = [0, 1] } = readOptions(options, ['k', 'axes']);
    const view = toViewOfRank(x, 2);
    const plane = toAxes(axes, view.rank, 'axes');
    if (plane.length !== 2) fail('ERR_ND_AXIS', `axes ${showShape(plane)} must name 2 axes`);
    const [a, b] = plane;
    const turns = Number(BigInt.asUintN(2, BigInt(toWhole(k, 'k'))));
    if (turns % 2 === 0) return wrap(turns === 0 ? view : flipped(flipped(view, a), b));
    return wrap(withAxesSwapped(flipped(view, turns === 1 ? b : a), a, b));
  },
);
