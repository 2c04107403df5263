// Joining arrays.

import type { DType } from '../../../types/dtype.js';
import type { Common } from '../../../types/promotion.js';
import type { DTypeInfo } from '../../core/dtype.js';
import { fail, showShape } from '../../core/errors.js';
import { type ArrayLike, isNDArray, type NDArray } from '../../core/ndarray.js';
import { promoteAll } from '../../core/promotion.js';
import { checkRank, sameShape } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { CONCATENATE, CONCATENATE_FLAT, STACK } from '../../primitives/shape/concatenate.js';
import { reversedAxes } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { readOptions, toAxis } from '../support/arguments.js';
import { type AfterAxis, type AxisOr, readAxisOptions } from '../support/axis-options.js';
import type { Joined } from '../support/common-dtype.js';
import { commonDType, operandView, requestedDType, toOperand } from '../support/operands.js';
import { type OutOptions, resultOf, toOut } from '../support/output.js';
import { withDepth, withRank } from './at-least.js';
import { toViews } from './many.js';

export interface JoinOptions<O extends DType = DType, T extends DType = DType>
  extends OutOptions<O> {
  /**
   * The result's dtype, which every array must reach without dropping to a lower kind.
   * @default The common dtype of the arrays
   */
  dtype?: T;
}

export type Join = <
  const Xs extends readonly ArrayLike[],
  T extends DType = Joined<Xs>,
  O extends DType = T,
>(
  arrays: Xs,
  options?: JoinOptions<O, T>,
) => NDArray<NoInfer<O>>;

export interface AxisJoinOptions<Axis, O extends DType = DType, T extends DType = DType>
  extends JoinOptions<O, T> {
  /** The axis of the result along which the arrays follow one another. @default 0 */
  axis?: Axis;
}

export type AxisJoin<Axis> = <
  const Xs extends readonly ArrayLike[],
  T extends DType = Joined<Xs>,
  O extends DType = T,
>(
  arrays: Xs,
  axisOrOptions?: AxisOr<AxisJoinOptions<Axis, O, T>>,
  options?: AfterAxis<AxisJoinOptions<Axis, O, T>>,
) => NDArray<NoInfer<O>>;

export interface AppendOptions {
  /** The axis to join along. `null` flattens both arrays first. @default null */
  axis?: number | null;
}

const OPTIONS = ['axis', 'dtype', 'out'] as const;

/** An array in the place of the axis is most likely the second of the arrays to join. */
function readJoinOptions(axisOrOptions: unknown, options?: JoinOptions): AxisJoinOptions<unknown> {
  if (
    Array.isArray(axisOrOptions) ||
    ArrayBuffer.isView(axisOrOptions) ||
    isNDArray(axisOrOptions)
  ) {
    fail('ERR_ND_ARGUMENT', 'the arrays go in one list, in brackets: [a, b]');
  }
  return readAxisOptions<AxisJoinOptions<unknown>>(axisOrOptions, options, OPTIONS);
}

function joinedDType(views: readonly View[], requested: unknown): DTypeInfo {
  if (requested !== undefined) return requestedDType(requested, views);
  return promoteAll(views.map((view) => view.dtype));
}

function failMismatch(views: readonly View[], index: number, rule: string): never {
  const shapes = `${showShape(views[0].shape)}, but array ${index} has ${showShape(views[index].shape)}`;
  return fail('ERR_ND_SHAPE', `${rule}: array 0 has ${shapes}`);
}

function joinAlong(views: readonly View[], along: unknown, { dtype, out }: JoinOptions): NDArray {
  const { shape, rank } = views[0];
  if (rank === 0) fail('ERR_ND_SHAPE', 'rank-0 arrays have no axis to join; use stack');
  const axis = toAxis(along, rank);
  views.forEach((view, index) => {
    if (view.rank !== rank || view.shape.some((n, each) => each !== axis && n !== shape[each])) {
      failMismatch(views, index, `shapes may differ only on axis ${axis}`);
    }
  });
  return resultOf(out, CONCATENATE(views, { axis, dtype: joinedDType(views, dtype) }, toOut(out)));
}

function joinFlat(views: readonly View[], { dtype, out }: JoinOptions): NDArray {
  return resultOf(out, CONCATENATE_FLAT(views, { dtype: joinedDType(views, dtype) }, toOut(out)));
}

/**
 * Joins arrays along an existing axis, the first by default. With `axis: null` it joins their
 * elements in C order.
 * @example nd.concatenate([[[1], [2]], [[3, 4], [5, 6]]], 1) // => [[1, 3, 4], [2, 5, 6]]
 */
export const concatenate = op(
  'concatenate',
  (arrays: unknown, axisOrOptions?: unknown, options?: JoinOptions): NDArray => {
    const { axis = 0, dtype, out } = readJoinOptions(axisOrOptions, options);
    const views = toViews(arrays);
    return axis === null ? joinFlat(views, { dtype, out }) : joinAlong(views, axis, { dtype, out });
  },
) as AxisJoin<number | null>;

/**
 * The Array API's name for `concatenate`.
 * @example nd.concat([[1, 2], [3]]) // => [1, 2, 3]
 */
export const concat = concatenate;

/**
 * Joins arrays of one shape along a new axis, the first by default.
 * @example nd.stack([[1, 2], [3, 4]], { axis: -1 }) // => [[1, 3], [2, 4]]
 */
export const stack = op(
  'stack',
  (arrays: unknown, axisOrOptions?: unknown, options?: JoinOptions): NDArray => {
    const { axis: along = 0, dtype, out } = readJoinOptions(axisOrOptions, options);
    const views = toViews(arrays);
    const { shape, rank } = views[0];
    checkRank(rank + 1);
    const axis = toAxis(along, rank + 1);
    const misfit = views.findIndex((view) => !sameShape(view.shape, shape));
    if (misfit >= 0) failMismatch(views, misfit, 'shapes must be equal');
    return resultOf(out, STACK(views, { axis, dtype: joinedDType(views, dtype) }, toOut(out)));
  },
) as AxisJoin<number>;

function stacker(
  name: string,
  expand: (view: View) => View,
  axisOf: (rank: number) => number,
): Join {
  return op(name, (arrays: unknown, options?: JoinOptions): NDArray => {
    const { dtype, out } = readOptions(options, ['dtype', 'out']);
    const views = toViews(arrays).map(expand);
    return joinAlong(views, axisOf(views[0].rank), { dtype, out });
  }) as Join;
}

/**
 * Joins arrays along the first axis, with vectors as rows.
 * @example nd.vstack([[1, 2], [3, 4]]) // => [[1, 2], [3, 4]]
 */
export const vstack = stacker(
  'vstack',
  (view) => withRank(view, 2),
  () => 0,
);

/**
 * Joins arrays along the second axis, or vectors end to end.
 * @example nd.hstack([[[1], [2]], [[3], [4]]]) // => [[1, 3], [2, 4]]
 */
export const hstack = stacker(
  'hstack',
  (view) => withRank(view, 1),
  (rank) => (rank === 1 ? 0 : 1),
);

/**
 * Joins arrays along the third axis, after `atleast3d`.
 * @example nd.dstack([[1, 2], [3, 4]]) // => [[[1, 3], [2, 4]]]
 */
export const dstack = stacker('dstack', withDepth, () => 2);

/**
 * Joins arrays along the second axis, with vectors as columns.
 * @example nd.columnStack([[1, 2], [3, 4]]) // => [[1, 3], [2, 4]]
 */
export const columnStack = stacker(
  'columnStack',
  (view) => (view.rank < 2 ? reversedAxes(withRank(view, 2)) : view),
  () => 1,
);

/**
 * A new array with `values` after `x`: along `axis`, or else with both flattened.
 * @example nd.append([[1, 2]], [3, 4]) // => [1, 2, 3, 4]
 */
export const append = op(
  'append',
  <X extends ArrayLike, V extends ArrayLike>(
    x: X,
    values: V,
    axisOrOptions?: AxisOr<AppendOptions>,
    options?: AfterAxis<AppendOptions>,
  ): NDArray<Common<X, V>> => {
    const { axis = null } = readAxisOptions<AppendOptions>(axisOrOptions, options, ['axis']);
    const operands = [toOperand(x), toOperand(values)];
    const dtype = commonDType(operands[0], operands[1]);
    const views = operands.map((operand) => operandView(operand, dtype));
    return (axis === null ? joinFlat(views, {}) : joinAlong(views, axis, {})) as never;
  },
);
