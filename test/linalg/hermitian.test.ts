// With `hermitian`, a lower triangle must give what the whole matrix gives without it.

import * as nd from 'stridewise';
import { expectCode } from '../support';
import { adjoint, expectNear, expectOrthonormalColumns, LAPACK_DTYPES, random } from './matrices';

const { linalg } = nd;
const hermitian = true;

describe.each(LAPACK_DTYPES)('%s', (dtype) => {
  const { Q } = linalg.qr(random(dtype, [2, 5, 5]));
  const whole = Q.multiply(nd.array([1, -4, 0, 2, -2], { dtype })).matmul(adjoint(Q));
  const lower = nd.where(nd.tril(nd.ones([5, 5], { dtype: 'bool' })), whole, NaN);

  test('svd', () => {
    const { U, S, Vh } = linalg.svd(lower, { hermitian });
    const expected = nd.broadcastTo([4, 2, 2, 1, 0], [2, 5]);
    expectNear(S, expected);
    expectNear(U.multiply(S.expandDims(1)).matmul(Vh), whole);
    expectOrthonormalColumns(U);
    expectOrthonormalColumns(adjoint(Vh));
  });

  test('pinv and matrixRank, also when compiled or mapped', () => {
    const inverse = (x: nd.NDArray) => linalg.pinv(x, { hermitian, rtol: 1e-4 });
    for (const f of [inverse, nd.compile(inverse), nd.vmap(inverse)]) {
      expectNear(f(lower), linalg.pinv(whole, { rtol: 1e-4 }));
    }
    expect(linalg.matrixRank(lower, { hermitian, tol: [0.5, 1.5] }).toArray()).toEqual([4n, 3n]);
  });
});

test('an eigenvalue of exactly 0 has unit vectors', () => {
  expectOrthonormalColumns(linalg.svd(nd.diag([0, -1]), { hermitian }).Vh);
});

test.each([
  ['repeated eigenvalues', nd.eye(3, { dtype: 'complex128' }), undefined],
  ['a dropped eigenvalue', random('complex128', [3, 3]), 0.6],
])('the derivative of pinv with %s is in the lower triangle', (_, x, rtol) => {
  const weights = random('complex128', [3, 3], 1);
  const gradientOf = (f: (a: nd.NDArray) => nd.NDArray) =>
    nd.grad((a: nd.NDArray) => f(a).multiply(weights).real().sum())(x);
  const mirrored = (a: nd.NDArray) => {
    const below = nd.tril(a, { k: -1 });
    return below.add(adjoint(below)).add(nd.diag(nd.diag(a).real()));
  };
  nd.testing.assertAllclose(
    gradientOf((a) => linalg.pinv(a, { hermitian, rtol })),
    gradientOf((a) => linalg.pinv(mirrored(a), { rtol })),
    { atol: 1e-12 },
  );
});

test.each(['svd', 'pinv', 'matrixRank'] as const)('%s needs a square matrix', (name) => {
  const f: (x: nd.NDArray, options: { hermitian: true }) => unknown = linalg[name];
  expectCode(() => f(nd.ones([2, 3]), { hermitian }), 'ERR_ND_SHAPE');
});
