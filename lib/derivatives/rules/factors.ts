// The triangular factorisations.

import type { NDArray } from '../../core/ndarray.js';
import { solve } from '../../linalg/solve.js';
import { solveTriangular } from '../../linalg/triangular.js';
import { zerosLike } from '../../ops/creation/filled.js';
import { arange } from '../../ops/creation/ranges.js';
import { where } from '../../ops/elementwise/where.js';
import { takeAlongAxis } from '../../ops/indexing/take.js';
import { eye } from '../../ops/shape/diagonal.js';
import { concatenate } from '../../ops/shape/join.js';
import { tril, triu } from '../../ops/shape/triangles.js';
import { QR } from '../../primitives/linalg/qr.js';
import { type Backward, type Rules, rule, type Shares } from '../rule.js';
import {
  adjoint,
  asColumn,
  columnCount,
  diagonalMask,
  lowerHalf,
  ofTriangle,
  plusAdjoint,
  rowCount,
  splitColumns,
  splitRows,
} from './matrices.js';

type Mode = { mode: 'reduced' | 'complete' | 'r' };

/** `x` times the inverse of the adjoint of `a`. */
const overAdjoint = (x: NDArray, a: NDArray): NDArray => adjoint(solve(a, adjoint(x)));

function pullCholesky({
  g,
  results: [y],
  attributes: { isUpper },
}: Backward<{ isUpper: boolean }>): Shares {
  const [upper, ofLower] = isUpper ? [y, adjoint(g)] : [adjoint(y), g];
  const inner = lowerHalf(upper.matmul(tril(ofLower)));
  return [ofTriangle(overAdjoint(solve(upper, inner), upper), isUpper)];
}

/** For a square `r`. */
function ofReducedQr(q: NDArray, r: NDArray, ofQ: NDArray, ofR: NDArray): NDArray {
  const inner = r.matmul(adjoint(ofR)).subtract(adjoint(ofQ).matmul(q));
  return overAdjoint(ofQ.add(q.matmul(plusAdjoint(lowerHalf(inner)))), r);
}

/**
 * What the extra columns of a complete Q add to the cotangent of the first ones, `q`. A product of
 * reflections differs from the identity by a low rank, so with W = q - I, split into a square top and a
 * bottom, the extra columns are those of the identity plus W (bottom / top)ᴴ.
 */
function ofReflections(q: NDArray, ofExtra: NDArray): NDArray {
  const w = q.subtract(eye(rowCount(q), columnCount(q), { dtype: q.dtype }));
  const [top, bottom] = splitRows(w, columnCount(q));
  const ratio = overAdjoint(bottom, adjoint(top));
  const ofBottom = overAdjoint(adjoint(ofExtra).matmul(w), top);
  const ofTop = adjoint(ratio).matmul(ofBottom).negative();
  return ofExtra.matmul(ratio).add(concatenate([ofTop, ofBottom], -2));
}

function pullQr({ cotangents, results: [r, q] }: Backward<Mode>): Shares {
  const [ofR, ofQ] = [triu(cotangents[0] ?? zerosLike(r)), cotangents[1] ?? zerosLike(q)];
  const side = Math.min(rowCount(r), columnCount(r));
  if (columnCount(r) > side) {
    const [[square, rest], [ofSquare, ofRest]] = [r, ofR].map((x) => splitColumns(x, side));
    const total = ofQ.add(q.matmul(rest.matmul(adjoint(ofRest))));
    return [concatenate([ofReducedQr(q, square, total, ofSquare), q.matmul(ofRest)], -1)];
  }
  const [[first], [ofFirst, ofExtra]] = [q, ofQ].map((x) => splitColumns(x, side));
  const [[square], [ofSquare]] = [r, ofR].map((x) => splitRows(x, side));
  const usesExtra = cotangents[1] !== undefined && ofExtra.size > 0;
  const total = usesExtra ? ofFirst.add(ofReflections(first, ofExtra)) : ofFirst;
  return [ofReducedQr(first, square, total, ofSquare)];
}

/**
 * The leading square is `L₁ U₁`, and any further rows are `L₂ U₁`, or further columns `L₁ U₂`. The
 * pivots before the last must not be 0, nor the last if there are further rows.
 */
function pullLu({ cotangents, results: [l, u, places] }: Backward<undefined>): Shares {
  const side = columnCount(l);
  const [[l1, l2], [ofL1, ofL2]] = [l, cotangents[0] ?? zerosLike(l)].map((x) =>
    splitRows(x, side),
  );
  const [[u1, u2], [ofU1, ofU2]] = [u, cotangents[1] ?? zerosLike(u)].map((x) =>
    splitColumns(x, side),
  );
  const overLower = (x: NDArray): NDArray =>
    solveTriangular(l1, x, { lower: true, unitDiagonal: true, trans: 'C' });
  // The last pivot of a square or wide matrix cancels, so 1 serves even if the matrix is singular.
  const isLast = diagonalMask(side).logicalAnd(arange(side).equal(side - 1));
  const pivots = rowCount(l2) > 0 ? u1 : where(isLast, 1, u1);
  const overUpper = (x: NDArray): NDArray => adjoint(solveTriangular(pivots, adjoint(x)));
  const [ofRows, ofColumns] = [overUpper(ofL2), overLower(ofU2)];
  const ofLower = adjoint(l1)
    .matmul(tril(ofL1, { k: -1 }))
    .subtract(ofU2.matmul(adjoint(u2)));
  const ofUpper = triu(ofU1).matmul(adjoint(pivots)).subtract(adjoint(l2).matmul(ofL2));
  const ofSquare = overLower(overUpper(tril(ofLower, { k: -1 }).add(triu(ofUpper))));
  const ofProduct =
    rowCount(l2) > 0 ? concatenate([ofSquare, ofRows], -2) : concatenate([ofSquare, ofColumns], -1);
  return [takeAlongAxis(ofProduct, asColumn(places), { axis: -2 })];
}

export const FACTORS: Rules = {
  cholesky: rule('results', pullCholesky),
  lu: rule('results', pullLu),
  // The derivative of R needs Q.
  qr: rule<Mode>('results', pullQr, ({ inputs, attributes: { mode } }) =>
    mode === 'r' ? QR(inputs, { mode: 'reduced' })[0] : undefined,
  ),
};
