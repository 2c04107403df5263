// The fixtures' matrices are small. These reach BLAS and LAPACK, and the edges of the range.

import * as nd from 'stridewise';
import { replayFamily } from '../support';
import { adjoint, expectNear, expectSolves, LAPACK_DTYPES, random } from './matrices';

const { linalg } = nd;

replayFamily('matrix_functions');

describe.each(LAPACK_DTYPES)('%s', (dtype) => {
  test.each([
    [8, 8],
    [17, 16],
    [9, 70],
    [150, 150],
  ])('lu of %i by %i, with a column of zeros', (rows, columns) => {
    const a = random(dtype, [2, rows, columns]).set(0, ':', 3, 0);
    const { P, L, U } = linalg.lu(a);
    expectNear(P.matmul(L).matmul(U), a);
    expect(nd.triu(L, { k: 1 }).any().item() || nd.tril(U, { k: -1 }).any().item()).toBe(false);
  });

  test.each([
    [24, 1],
    [25, 1],
    [70, 1],
    [5, 5],
    [130, 40],
  ])('solveTriangular of side %i with %i columns reads one triangle', (side, columns) => {
    const whole = random(dtype, [side, side]).divide(side).add(nd.eye(side, { dtype }).multiply(2));
    const b = random(dtype, [side, columns], 1);
    for (const [lower, keep] of [[false, nd.triu] as const, [true, nd.tril] as const]) {
      const a = nd.where(keep(nd.ones([side, side], { dtype: 'bool' })), whole, NaN);
      for (const laidOut of [a, a.T.copy().T, a.flip().copy().flip()]) {
        expectSolves(keep(whole), linalg.solveTriangular(laidOut, b, { lower }), b);
      }
      const x = linalg.solveTriangular(a, b, { lower, trans: 'C', unitDiagonal: true });
      expectSolves(adjoint(nd.matrixSetDiag(keep(whole), 1)), x, b);
    }
  });

  test.each([0.01, 1, 30])('expm of a Hermitian matrix of norm %d', (size) => {
    const half = random(dtype, [40, 40]);
    const sum = half.add(adjoint(half));
    const a = sum.divide(linalg.norm(sum, { ord: 2 })).multiply(size);
    const { eigenvalues, eigenvectors } = linalg.eigh(a);
    const expected = eigenvectors.multiply(eigenvalues.exp()).matmul(adjoint(eigenvectors));
    expectNear(linalg.expm(a), expected, (1 + size) * Math.exp(eigenvalues.max().toNumber()));
  });
});

test('subnormal pivots are divided by', () => {
  const a = nd.eye(30).add(nd.eye(30, { k: -1 }).multiply(0.5));
  const tiny = a.multiply(2 ** -1040);
  nd.testing.assertArrayEqual(linalg.lu(tiny).L, a);
  nd.testing.assertArrayEqual(linalg.solveTriangular(tiny, tiny, { lower: true }), nd.eye(30));
});

test('lu reports an overflow', () => {
  const a = nd.array([1, 1, -1, 1], { shape: [2, 2] }).multiply(1e308);
  expect(() => linalg.lu(a)).toThrow('linalg.lu: the matrix overflows when it is factored');
});

test('expm keeps a slow decay beside a fast one', () => {
  const [fast, slow] = [1e12, 1e-3];
  const chain = nd.array([-fast, 0, fast, -slow], { shape: [2, 2] });
  const left = Math.exp(-slow);
  const expected = nd.array([0, 0, (left * fast) / (fast - slow), left], { shape: [2, 2] });
  nd.testing.assertAllclose(linalg.expm(chain), expected, { rtol: 1e-13 });
  nd.testing.assertAllclose(linalg.expm(chain.T), expected.T, { rtol: 1e-13 });
});

test('expm takes matrices whose powers would overflow', () => {
  const decay = nd.array([-2, 1, 1, -2], { shape: [2, 2] }).multiply(1e200);
  nd.testing.assertArrayEqual(linalg.expm(decay), nd.zeros([2, 2]));
  const chain = nd.array([-1e35, 1e35, 0, -1], { shape: [2, 2] });
  const expected = nd.array([0, 1, 0, 1], { shape: [2, 2] }).divide(Math.E);
  nd.testing.assertAllclose(linalg.expm(chain), expected, { rtol: 1e-13 });
  nd.testing.assertArrayEqual(linalg.expm(nd.diag([1000, 0])), nd.diag([Infinity, 1]));
});

test.each([
  ['float32', 2 ** 12, 1e-4],
  ['float32', 2 ** 30, 1e-4],
  ['float64', 2 ** 30, 1e-12],
  ['complex128', 2 ** 300, 1e-12],
] as const)('expm keeps its digits for %s variables in units %d apart', (dtype, ratio, rtol) => {
  const units = nd.array([1, ratio, ratio ** 2, ratio ** 3], { dtype });
  const scales = units.expandDims(1).divide(units);
  const dense = random(dtype, [4, 4]).multiply(2);
  // The last variable is a constant input to the others.
  const driven = dense.copy().set(3, 0);
  for (const a of [dense, driven, driven.T]) {
    const expected = linalg.expm(a);
    const atol = rtol * expected.abs().max().toNumber();
    for (const each of [scales, scales.T]) {
      const got = linalg.expm(a.multiply(each));
      const largest = expected.multiply(each).abs().max().toNumber();
      nd.testing.assertAllclose(got, expected.multiply(each), { atol: rtol * largest });
      if (a === dense) nd.testing.assertAllclose(got.divide(each), expected, { atol });
    }
  }
});

test('multiDot avoids a product that could not be stored', () => {
  const column = nd.ones([2 ** 18, 1]);
  expect(linalg.multiDot([column, column.T, column]).min().item()).toBe(2 ** 18);
  expect(linalg.multiDot([column.T, column, column.T, column, column.T]).min().item()).toBe(
    2 ** 36,
  );
});
