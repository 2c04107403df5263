// Linear systems, inverses, determinants, exponentials, and vectors' products and norms.

import { floatLimitsOf } from '../../core/floats.js';
import { type NDArray, viewOf } from '../../core/ndarray.js';
import { defaultCutoff } from '../../linalg/operands.js';
import { det } from '../../linalg/solve.js';
import { pinv, svd, svdvals } from '../../linalg/svd.js';
import { wrap } from '../../memory/scope.js';
import { zerosLike } from '../../ops/creation/filled.js';
import { where } from '../../ops/elementwise/where.js';
import { matrixDiagPart } from '../../ops/shape/diagonal.js';
import { concatenate } from '../../ops/shape/join.js';
import { tril, triu } from '../../ops/shape/triangles.js';
import { INV } from '../../primitives/linalg/solve.js';
import type { TriangularForm } from '../../primitives/linalg/solve-triangular.js';
import { STOP_GRADIENT } from '../../primitives/support/derivatives.js';
import {
  applied,
  type Backward,
  CONSTANT,
  conjugated,
  forEach,
  IMAGINARY_UNIT,
  isComplex,
  type Rules,
  rule,
  type Shares,
  ZERO,
} from '../rule.js';
import { onlyWhere, unless } from './elementwise.js';
import {
  adjoint,
  asColumn,
  asRow,
  diagonalMask,
  halfPrecision,
  largestMagnitudes,
  minusAdjoint,
  nanWhere,
  perMatrix,
  plusAdjoint,
  rowCount,
  splitColumns,
  splitRows,
} from './matrices.js';
import { productsOfOthers } from './reductions.js';

const inverseOrZeros = (a: NDArray): NDArray => applied(INV, [a], { zerosIfSingular: true });

/**
 * The conjugates of the cofactors, with no division. The singular vectors are held constant, since they
 * may have no derivative. In their bases the matrix is diagonal, and its cofactors are expanded to the
 * first order in `change`, which is 0 but has a derivative.
 */
function cofactorsBySvd(a: NDArray): NDArray {
  const fixed = wrap(STOP_GRADIENT(viewOf(a), undefined));
  const { U, S, Vh } = svd(fixed);
  const change = Vh.matmul(adjoint(a.subtract(fixed))).matmul(U);
  const isDiagonal = diagonalMask(rowCount(a));
  // Element (i, j) is the product of all the values but those two.
  const products = productsOfOthers(where(isDiagonal, 1, asRow(S)), [a.ndim - 1]);
  const pairs = unless(isDiagonal, products);
  const ofDiagonal = pairs
    .multiply(asRow(matrixDiagPart(change)))
    .sum({ axis: -1, keepdims: true });
  const inner = where(isDiagonal, products.add(ofDiagonal), pairs.multiply(change).negative());
  // This is 0 and has slope 0, but makes the orders that the expansion lacks NaN.
  const remainder = change.abs().power(1.5);
  const phase = perMatrix(conjugated(det(U).multiply(det(Vh))));
  return U.matmul(inner.add(remainder)).matmul(Vh).multiply(phase);
}

/** The inverse gives the cofactors, unless the matrix is singular or nearly so. */
function pullDeterminant({ g, inputs: [a], results: [y] }: Backward<undefined>): Shares {
  const [inverse, determinant] = [inverseOrZeros(a), perMatrix(y)];
  // The determinant's own condition, which scaling a row or a column does not change.
  const condition = largestMagnitudes(a.multiply(inverse.swapaxes(-1, -2)));
  const isRegular = condition.greater(0).logicalAnd(condition.less(1 / halfPrecision(a)));
  const isSingular = isRegular.logicalNot().logicalOr(determinant.equal(0));
  const needsSvd = isSingular.logicalAnd(largestMagnitudes(a).isfinite());
  const cofactors = where(
    needsSvd,
    cofactorsBySvd(onlyWhere(needsSvd, a)),
    adjoint(inverse.multiply(determinant)),
  );
  return [cofactors.multiply(perMatrix(g))];
}

function pullLogDeterminant({
  cotangents: [ofSign, ofLog],
  inputs: [a],
  results: [sign],
}: Backward<undefined>): Shares {
  let weight = ofLog;
  if (ofSign !== undefined && isComplex(a)) {
    const turn = ofSign.multiply(sign.conj()).imag().multiply(IMAGINARY_UNIT);
    weight = weight?.add(turn) ?? turn;
  }
  if (weight === undefined) return [ZERO];
  const inverse = inverseOrZeros(a);
  return [
    adjoint(inverse).multiply(nanWhere(largestMagnitudes(inverse).equal(0), perMatrix(weight))),
  ];
}

/** What Golub and Pereyra's formula lacks if the singular values that are dropped are not 0. */
function truncationTerm(g: NDArray, [, s, ...rest]: readonly NDArray[]): NDArray {
  const [u, vh, divisors] = rest.map(conjugated);
  const isDropped = divisors.isinf();
  const isMixed = asColumn(isDropped).logicalNot().logicalAnd(asRow(isDropped));
  const [kept, dropped] = [where(isMixed, asColumn(s), 1), onlyWhere(isMixed, asRow(s))];
  const weights = (gaps: NDArray): NDArray =>
    plusAdjoint(dropped.divide(kept).divide(kept).divide(gaps));
  const inner = adjoint(vh.matmul(g).matmul(u));
  const stretch = plusAdjoint(inner).multiply(weights(kept.subtract(dropped)));
  const turn = minusAdjoint(inner).multiply(weights(kept.add(dropped)));
  return u.matmul(stretch.subtract(turn).multiply(0.5)).matmul(vh);
}

/** Golub and Pereyra's formula for a constant rank. No product is square in the longer side. */
function ofTallMatrix(a: NDArray, inverse: NDArray, g: NDArray): NDArray {
  const [back, gh] = [adjoint(inverse), adjoint(g)];
  const ofRange = gh.subtract(a.matmul(inverse.matmul(gh))).matmul(inverse.matmul(back));
  const mapped = inverse.matmul(gh);
  const ofKernel = mapped.subtract(mapped.matmul(inverse.matmul(a)));
  return ofRange.add(back.matmul(ofKernel.subtract(g.matmul(back))));
}

function pullPseudoInverse({
  g,
  inputs,
  results: [y],
  attributes,
}: Backward<{ truncates: boolean }>): Shares {
  const [a] = inputs;
  const [rows, columns] = a.shape.slice(-2);
  const share =
    rows >= columns
      ? ofTallMatrix(a, y, g)
      : adjoint(ofTallMatrix(adjoint(a), adjoint(y), adjoint(g)));
  return [
    attributes.truncates ? share.add(truncationTerm(g, inputs)) : share,
    ZERO,
    ZERO,
    ZERO,
    ZERO,
  ];
}

function pullTriangularSolve({
  g,
  inputs: [a],
  results: [x],
  attributes: { isLower, hasUnitDiagonal },
  again,
}: Backward<TriangularForm>): Shares {
  const ofSides = again([adjoint(a), g], { isLower: !isLower });
  const ofMatrix = (): NDArray => {
    const whole = ofSides.matmul(adjoint(x)).negative();
    const k = Number(hasUnitDiagonal);
    return isLower ? tril(whole, { k: -k }) : triu(whole, { k });
  };
  return [ofMatrix, ofSides];
}

/** The exponential of `[[A, E], [0, A]]` has the derivative at `A` along `E` in its upper corner. */
function pullExponential({ g, inputs: [a], again }: Backward<undefined>): Shares {
  // The derivative is linear in the direction, whose size would only add squarings.
  const size = wrap(STOP_GRADIENT(viewOf(largestMagnitudes(g)), undefined));
  const isUsable = size.isfinite();
  const scale = where(size.greater(0).logicalAnd(isUsable), size, 1);
  const back = adjoint(a);
  const top = concatenate([back, onlyWhere(isUsable, g).divide(scale)], -1);
  const block = concatenate([top, concatenate([zerosLike(back), back], -1)], -2);
  const [, corner] = splitColumns(splitRows(again([block]), rowCount(a))[0], rowCount(a));
  return [corner.multiply(where(isUsable, scale, NaN))];
}

export const LINALG: Rules = {
  solve: rule('all', ({ g, inputs: [a], results: [x], again }) => {
    const ofSides = again([adjoint(a), g]);
    return [() => ofSides.matmul(adjoint(x)).negative(), ofSides];
  }),
  solveTriangular: rule('all', pullTriangularSolve),
  expm: rule('inputs', pullExponential),
  ...forEach('checkFitPoints checkFitRank', CONSTANT),
  inv: rule('results', ({ g, results: [y] }) => {
    const back = adjoint(y);
    return [back.matmul(g).matmul(back).negative()];
  }),
  det: rule('all', pullDeterminant),
  slogdet: rule('all', pullLogDeterminant),
  pinv: rule('all', pullPseudoInverse),
  lstsq: rule<{ cutoff: number }>(
    'all',
    ({ inputs: [given], results: [, rank], attributes: { cutoff }, through }) => {
      const view = viewOf(given);
      const rtol = cutoff > 0 ? cutoff : floatLimitsOf(view.dtype).eps;
      const options = cutoff === defaultCutoff(view) ? {} : { rtol };
      return through((a, b) => [pinv(a, options).matmul(b), rank, svdvals(a)]);
    },
  ),
  cross: rule<{ axis: number }>('others', ({ g, inputs: [a, b], attributes: { axis }, again }) => {
    const [vectors, last] = [g.moveaxis(axis, -1), { axis: g.ndim - 1 }];
    return [
      () => again([conjugated(b), vectors], last),
      () => again([vectors, conjugated(a)], last),
    ];
  }),
  euclideanNorm: rule<{ axes: readonly number[] }>(
    'all',
    ({ g, inputs: [x], results: [y], attributes: { axes } }) => {
      // The slope at the origin counts as 0.
      const isZero = y.equal(0);
      const directions = x.divide(where(isZero, 1, y).expandDims(axes));
      return [directions.multiply(unless(isZero, g).expandDims(axes))];
    },
  ),
};
