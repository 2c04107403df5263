// Eigenvalues, singular values, and their vectors. The values' derivatives need the vectors, so those
// are computed even if the caller asks for none.
//
// LAPACK is free to choose the phase of a complex vector, and the basis of a full SVD's extra vectors.
// A result that depends on such a choice has no derivative, and gets NaN.

import type { NDArray } from '../../core/ndarray.js';
import { solve } from '../../linalg/solve.js';
import { zerosLike } from '../../ops/creation/filled.js';
import { arange } from '../../ops/creation/ranges.js';
import { where } from '../../ops/elementwise/where.js';
import { EIG } from '../../primitives/linalg/eig.js';
import { EIGH } from '../../primitives/linalg/eigh.js';
import { SVD } from '../../primitives/linalg/svd.js';
import {
  type Backward,
  conjugated,
  IMAGINARY_UNIT,
  isComplex,
  type Rules,
  rule,
  type Shares,
} from '../rule.js';
import { onlyWhere, unless } from './elementwise.js';
import {
  adjoint,
  asColumn,
  asRow,
  columnCount,
  diagonalMask,
  halfPrecision,
  largestMagnitudes,
  minusAdjoint,
  nanWhere,
  ofTriangle,
  rowCount,
  splitColumns,
} from './matrices.js';

type Hermitian = { isUpper: boolean; hasVectors: boolean };
type General = { hasVectors: boolean };
type Singular = { vectors: 'none' | 'thin' | 'full' };

/** Element (i, j) over value j minus value i, and 0 on the diagonal. */
function overGaps(x: NDArray, values: NDArray): NDArray {
  const isDiagonal = diagonalMask(rowCount(x));
  return unless(
    isDiagonal,
    x.divide(where(isDiagonal, 1, asRow(values).subtract(asColumn(values)))),
  );
}

const withDiagonal = (x: NDArray, values: NDArray | undefined): NDArray =>
  values === undefined ? x : x.add(onlyWhere(diagonalMask(rowCount(x)), asRow(values)));

/** A row with each column's inner product with its cotangent. The imaginary part is the phase's slope. */
const alongColumns = (vectors: NDArray, g: NDArray): NDArray =>
  conjugated(vectors).multiply(g).sum({ axis: -2, keepdims: true });

/** Whether slopes that should be 0 are more than rounding errors in cotangents of that size. */
const standsOut = (slopes: NDArray, size: NDArray): NDArray =>
  largestMagnitudes(slopes).greater(size.multiply(halfPrecision(size)));

function pullEigh({
  cotangents: [ofValues, ofVectors],
  results: [values, v],
  attributes,
}: Backward<Hermitian>): Shares {
  const finish = (left: NDArray): Shares => [
    ofTriangle(left.matmul(adjoint(v)), attributes.isUpper),
  ];
  if (ofVectors === undefined) return finish(v.multiply(asRow(ofValues as NDArray)));
  const turns = minusAdjoint(adjoint(v).matmul(ofVectors)).multiply(0.5);
  const left = v.matmul(withDiagonal(overGaps(turns, values), ofValues));
  if (!isComplex(v)) return finish(left);
  return finish(
    nanWhere(standsOut(alongColumns(v, ofVectors).imag(), largestMagnitudes(ofVectors)), left),
  );
}

/** Takes out of the cotangent what `eig` undoes: each vector has norm 1, and a real largest element. */
function beforeNormalizing(v: NDArray, g: NDArray): NDArray {
  const along = alongColumns(v, g);
  const realMagnitudes = onlyWhere(v.imag().equal(0), v.real().abs());
  const isAnchor = asColumn(arange(rowCount(v))).equal(
    realMagnitudes.argmax({ axis: -2, keepdims: true }),
  );
  const turn = along
    .imag()
    .divide(where(isAnchor, v.real(), 1))
    .multiply(IMAGINARY_UNIT);
  return g.subtract(v.multiply(along.real())).subtract(onlyWhere(isAnchor, turn));
}

function pullEig({
  cotangents: [ofValues, ofVectors],
  results: [values, v],
}: Backward<General>): Shares {
  const vh = adjoint(v);
  if (v.size === 0) return [v];
  if (ofVectors === undefined) return [solve(vh, asColumn(ofValues as NDArray).multiply(vh))];
  const inner = overGaps(vh.matmul(beforeNormalizing(v, ofVectors)), values.conj());
  return [solve(vh, withDiagonal(inner, ofValues).matmul(vh))];
}

/** The vectors that have singular values, and their cotangent, to which any extra vectors add. */
function thinned(all: NDArray, g: NDArray | undefined, count: number): NDArray[] {
  const [vectors, extra] = splitColumns(all, count);
  if (g === undefined) return [vectors, zerosLike(vectors)];
  const [own, ofExtra] = splitColumns(g, count);
  if (extra.size === 0) return [vectors, own];
  // The basis does not matter if extraᴴ ofExtra is Hermitian. One irregular vector tests that cheaply.
  const probe = asColumn(arange(columnCount(extra)).square().cos().astype(all.dtype));
  const turns = adjoint(extra)
    .matmul(ofExtra.matmul(probe))
    .subtract(adjoint(ofExtra).matmul(extra.matmul(probe)));
  const total = own.subtract(extra.matmul(adjoint(ofExtra).matmul(vectors)));
  return [vectors, nanWhere(standsOut(turns, largestMagnitudes(ofExtra)), total)];
}

/** The part of the cotangent that leaves the span of the vectors, over the singular values. */
const outsideSpan = (vectors: NDArray, g: NDArray, s: NDArray): NDArray =>
  g.subtract(vectors.matmul(adjoint(vectors).matmul(g))).divide(asRow(s));

function pullSvd({ cotangents, results: [s, allU, allVh] }: Backward<Singular>): Shares {
  const [ofS, ofAllU, ofAllVh] = cotangents;
  const count = columnCount(s);
  const [u, ofU] = thinned(allU, ofAllU, count);
  const [v, ofV] = thinned(adjoint(allVh), ofAllVh && adjoint(ofAllVh), count);
  if (!ofAllU && !ofAllVh) return [u.multiply(asRow(ofS as NDArray)).matmul(adjoint(v))];

  const [left, right] = [
    minusAdjoint(adjoint(u).matmul(ofU)),
    minusAdjoint(adjoint(v).matmul(ofV)),
  ];
  // The gaps between the squares are applied as two factors, which cannot overflow.
  const sums = where(diagonalMask(count), 1, asRow(s).add(asColumn(s)));
  const turns = left
    .multiply(asRow(s))
    .add(right.multiply(asColumn(s)))
    .divide(sums);
  let inner = withDiagonal(overGaps(turns, s), ofS);
  if (isComplex(u)) {
    const [phaseOfU, phaseOfV] = [alongColumns(u, ofU).imag(), alongColumns(v, ofV).imag()];
    const size = largestMagnitudes(ofU).add(largestMagnitudes(ofV));
    const turn = phaseOfU.subtract(phaseOfV).squeeze(-2).divide(s.multiply(2));
    inner = nanWhere(
      standsOut(phaseOfU.add(phaseOfV), size),
      withDiagonal(inner, turn.multiply(IMAGINARY_UNIT)),
    );
  }
  let product = u.matmul(inner);
  if (ofAllU && rowCount(u) > count) product = product.add(outsideSpan(u, ofU, s));
  const share = product.matmul(adjoint(v));
  return [
    ofAllVh && rowCount(v) > count ? share.add(u.matmul(adjoint(outsideSpan(v, ofV, s)))) : share,
  ];
}

export const SPECTRA: Rules = {
  eigh: rule<Hermitian>('results', pullEigh, ({ inputs, attributes }) =>
    attributes.hasVectors ? undefined : EIGH(inputs, { ...attributes, hasVectors: true })[0],
  ),
  eig: rule<General>('results', pullEig, ({ inputs, attributes }) =>
    attributes.hasVectors ? undefined : EIG(inputs, { hasVectors: true })[0],
  ),
  svd: rule<Singular>('results', pullSvd, ({ inputs, attributes }) =>
    attributes.vectors === 'none' ? SVD(inputs, { vectors: 'thin' })[0] : undefined,
  ),
};
