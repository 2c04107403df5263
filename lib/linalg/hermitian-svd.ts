// The singular values of a Hermitian matrix are the magnitudes of its eigenvalues, which cost less.

import { type NDArray, viewOf } from '../core/ndarray.js';
import type { View } from '../core/view.js';
import { wrap } from '../memory/scope.js';
import { where } from '../ops/elementwise/where.js';
import { takeAlongAxis } from '../ops/indexing/take.js';
import { conjugated } from '../ops/products/contract.js';
import { matrixDiagPart, matrixSetDiag } from '../ops/shape/diagonal.js';
import { tril } from '../ops/shape/triangles.js';
import { EIGH } from '../primitives/linalg/eigh.js';
import { densify } from '../primitives/support/copy.js';
import { transposed } from '../primitives/support/views.js';
import { requireSquare } from './operands.js';

const adjoint = (x: NDArray): NDArray => wrap(transposed(conjugated(viewOf(x))));

/** The Hermitian matrices that the lower triangles stand for. */
export function fromLowerTriangle(a: View): View {
  const lower = tril(wrap(requireSquare(a)));
  return viewOf(matrixSetDiag(lower.add(adjoint(lower)), matrixDiagPart(lower).real()));
}

/** `S`, and with `hasVectors` also `U` and `Vh`. It reads only the lower triangle. */
export function hermitianSvd(a: View, hasVectors: boolean): View[] {
  const [values, vectors] = EIGH([requireSquare(a)], { isUpper: false, hasVectors }).map(
    (view): NDArray => wrap(view),
  );
  const order = values.abs().negative().argsort(-1);
  const signed = takeAlongAxis(values, order, { axis: -1 });
  if (!hasVectors) return [viewOf(signed.abs())];
  const u = takeAlongAxis(vectors, order.expandDims(-2), { axis: -1 });
  const v = where(signed.less(0).expandDims(-2), u.negative(), u);
  return [viewOf(signed.abs()), viewOf(u), densify(viewOf(adjoint(v)))];
}
