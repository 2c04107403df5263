// What every elementwise op shares: the `dtype`, `out` and `where` options.

import type { DType } from '../../../types/dtype.js';
import { type ArrayLike, type NDArray, viewOf } from '../../core/ndarray.js';
import { broadcastPair } from '../../core/shape.js';
import { View } from '../../core/view.js';
import { choose } from '../../primitives/elementwise/common.js';
import type { Elementwise, ElementwiseAttributes } from '../../primitives/elementwise/define.js';
import { writeWhere } from '../../primitives/indexing/write-where.js';
import { scalarView } from '../../primitives/support/constants.js';
import { broadcasted } from '../../primitives/support/views.js';
import { toMask } from '../support/mask.js';
import type { Operand } from '../support/operands.js';
import { type OutOptions, resultOf, toOut } from '../support/output.js';

export interface ElementwiseOptions<O extends DType = DType, T extends DType = DType>
  extends OutOptions<O> {
  /** The dtype to compute in, and of the result. @default From the inputs, by NumPy's rules */
  dtype?: T;
}

export interface UfuncOptions<O extends DType = DType, T extends DType = DType>
  extends ElementwiseOptions<O, T> {
  /**
   * Which elements to compute: bools that broadcast with the inputs. The others keep their values in
   * `out`, and are 0 in a new array.
   * @default Every element
   */
  where?: ArrayLike;
}

export const ELEMENTWISE_OPTIONS = ['out', 'dtype'] as const;
export const UFUNC_OPTIONS = [...ELEMENTWISE_OPTIONS, 'where'] as const;

/** An op's result from an elementwise primitive, which broadcasts and casts the inputs. */
export function applyElementwise<D extends DType>(
  primitive: Elementwise,
  inputs: readonly View[],
  attributes: ElementwiseAttributes,
  out?: unknown,
): NDArray<D> {
  return resultOf(out, primitive(inputs, attributes, toOut(out)));
}

/**
 * An op's result under the option `where`. `compute` gives it a new array, from its operands passed
 * through `hide`. That puts 1 in place of the elements that are left out, so that they can neither
 * fail a check nor make a gradient NaN.
 */
export function applyWhere(
  where: unknown,
  out: unknown,
  compute: (hide: <X extends Operand>(operand: X) => X | View) => NDArray,
): NDArray {
  const mask = toMask(where);
  const target = toOut(out);
  const values = viewOf(
    compute((x) => (x instanceof View ? choose(mask, x, scalarView(1, x.dtype)) : x)),
  );
  const whole = broadcasted(values, broadcastPair(values.shape, mask.shape));
  return resultOf(out, writeWhere(mask, whole, target));
}
