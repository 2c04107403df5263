// The dtypes and shapes that LAPACK's routines take.

import type { ComplexDType, DType } from '../../types/dtype.js';
import type { DTypeOf, Promote, RealOf } from '../../types/promotion.js';
import type { DTypeInfo } from '../core/dtype.js';
import { fail, showShape } from '../core/errors.js';
import { floatLimitsOf } from '../core/floats.js';
import { promote, quotientOf, widenHalf } from '../core/promotion.js';
import type { View } from '../core/view.js';
import { failMismatch } from '../ops/products/matmul.js';
import { toMatrices, toView } from '../ops/support/convert.js';
import { sidesOf } from '../primitives/linalg/matrices.js';
import { batchOf } from '../primitives/products/matmul.js';
import { castTo } from '../primitives/support/copy.js';
import { broadcasted, withNewAxes, withoutAxes } from '../primitives/support/views.js';

type Factored<D extends DType> = D extends 'float16' | 'bfloat16' | 'float32'
  ? 'float32'
  : D extends ComplexDType
    ? D
    : 'float64';

/** The dtype that an array is decomposed in: integers give float64, and half types float32. */
export type FactorOf<X> = Factored<DTypeOf<X>>;
export type RealFactorOf<X> = RealOf<FactorOf<X>>;
export type SolutionOf<A, B> = Promote<FactorOf<A>, FactorOf<B>>;

/** @internal */
export function factorDType(dtype: DTypeInfo): DTypeInfo {
  return widenHalf(quotientOf(dtype));
}

/** @internal */
export function toFactorable(x: unknown): View {
  const view = toMatrices(x);
  return castTo(view, factorDType(view.dtype));
}

/** @internal */
export function requireSquare(view: View): View {
  const [rows, columns] = sidesOf(view);
  if (rows === columns) return view;
  return fail('ERR_ND_SHAPE', `needs square matrices, got shape ${showShape(view.shape)}`);
}

/** @internal The share of the largest singular value below which rounding hides the others. */
export function defaultCutoff(view: View): number {
  return floatLimitsOf(view.dtype).eps * Math.max(...sidesOf(view));
}

/** @internal Equations `a x = b`, in one dtype and broadcast to one batch. */
export interface System {
  readonly a: View;
  readonly b: View;
  /** Whether `b` came as a vector, and has been made a column. */
  readonly isVector: boolean;
}

/** @internal */
export function toSystem(matrices: View, rightSides: unknown): System {
  const given = toView(rightSides);
  if (given.rank === 0) fail('ERR_ND_SHAPE', 'b needs at least 1 axis, got shape []');
  const sides = given.rank === 1 ? withNewAxes(given, [1]) : given;
  const [[rows], [rightRows]] = [sidesOf(matrices), sidesOf(sides)];
  if (rows !== rightRows) failMismatch(matrices, given, rows, rightRows);
  const dtype = promote(factorDType(matrices.dtype), factorDType(sides.dtype));
  const batch = batchOf(matrices, sides);
  const [a, b] = [matrices, sides].map((x) => {
    const cast = castTo(x, dtype);
    return batch.length === 0 ? cast : broadcasted(cast, [...batch, ...sidesOf(x)]);
  });
  return { a, b, isVector: given.rank === 1 };
}

/** @internal A solution of the system, as a vector if `b` came as one. */
export function asGiven(x: View, { isVector }: System): View {
  return isVector ? withoutAxes(x, [x.rank - 1]) : x;
}
