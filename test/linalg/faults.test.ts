import * as nd from 'stridewise';
import { call, expectCode, expectValues } from '../support';
import { LAPACK_DTYPES, random } from './matrices';

const { linalg } = nd;

const ITERATIVE = [
  'cholesky',
  'qr',
  'svd',
  'svdvals',
  'eigh',
  'eigvalsh',
  'eig',
  'eigvals',
  'pinv',
];

describe.each([3, 12, 40])('at side %d', (side) => {
  test.each(LAPACK_DTYPES)('the first singular or indefinite %s matrix is named', (dtype) => {
    const a = nd.eye(side, { dtype }).broadcastTo([30, 20, side, side]).copy();
    a.set(14, 19, 1, 1, 0);
    a.set('15:', ':', 1, 1, 0);
    const singular = 'the matrix at batch index [14, 19] is singular';
    expect(expectCode(() => linalg.inv(a), 'ERR_ND_LINALG')).toBe(`linalg.inv: ${singular}`);
    expect(expectCode(() => linalg.solve(a, a), 'ERR_ND_LINALG')).toBe(`linalg.solve: ${singular}`);
    expect(expectCode(() => linalg.cholesky(a), 'ERR_ND_LINALG')).toMatch(
      '[14, 19] is not positive definite',
    );
  });

  test.each([NaN, Infinity])('%d is refused by the decompositions', (value) => {
    for (const dtype of LAPACK_DTYPES) {
      const a = nd.eye(side, { dtype }).broadcastTo([2, side, side]).copy();
      a.set(1, -1, 0, value);
      for (const name of ITERATIVE) {
        const message = expectCode(() => call(`linalg.${name}`, a), 'ERR_ND_LINALG');
        expect(message).toBe(`linalg.${name}: the matrix at batch index [1] holds NaN or infinity`);
      }
      expectCode(() => linalg.lstsq(a, a.get(0)), 'ERR_ND_LINALG');
      expectCode(() => linalg.lstsq(a.get(0), a), 'ERR_ND_LINALG');
    }
  });

  test('NaN fills the solution and the determinant of its own matrix', () => {
    const a = nd.eye(side).broadcastTo([2, side, side]).copy();
    a.set(0, 0, -1, NaN);
    expectValues(linalg.det(a), 'float64', [NaN, 1]);
    expectValues(linalg.slogdet(a).sign, 'float64', [NaN, 1]);
    expectValues(nd.isnan(linalg.inv(a)).sum([1, 2]), 'int64', [BigInt(side * side), 0n]);
  });

  test('infinity follows the arithmetic', () => {
    const a = nd.eye(side);
    a.set(0, 0, Infinity);
    expect(linalg.det(a).item()).toBe(Infinity);
    expect(linalg.inv(a).sum().item()).toBe(side - 1);
  });

  test('the triangle that is not read may hold anything', () => {
    const a = nd.eye(side);
    a.set(0, -1, NaN);
    expect(linalg.cholesky(a).sum().item()).toBe(side);
    expect(linalg.eigvalsh(a.T, { UPLO: 'U' }).sum().item()).toBe(side);
  });
});

test('values that overflow inside a decomposition end in a result or in ERR_ND_LINALG', () => {
  const outcomes = new Set<unknown>();
  for (const dtype of ['float32', 'complex64'] as const) {
    for (const name of [...ITERATIVE, 'inv', 'det']) {
      for (const rows of /qr|svd|pinv/.test(name) ? [30, 70] : [30]) {
        try {
          call(`linalg.${name}`, random(dtype, [rows, 30]).multiply(3e38));
          outcomes.add('result');
        } catch (error) {
          outcomes.add((error as { code: string }).code);
        }
      }
    }
  }
  expect(outcomes).toEqual(new Set(['result', 'ERR_ND_LINALG']));
});

test.each([2, 20])('a QR of side %d that overflows throws, and does not give NaN', (side) => {
  const a = nd.eye(side, { dtype: 'float32' });
  a.set(':2', 0, 2 ** 127);
  expect(expectCode(() => linalg.qr(a), 'ERR_ND_LINALG')).toBe('linalg.qr: the matrix overflows');
});

// The squares of its small elements underflow in the iteration. Another LAPACK may get through it.
const onOpenBlas = nd.info().blas.startsWith('OpenBLAS') ? test : test.skip;

onOpenBlas('the first matrix that does not converge is named', () => {
  const a = nd.zeros([3, 8, 8], { dtype: 'float32' });
  a.set('1:', 4, 2, 2 ** 64);
  a.set('1:', 7, 4, -(2 ** -20));
  expect(expectCode(() => linalg.eigh(a), 'ERR_ND_LINALG')).toBe(
    'linalg.eigh: the matrix at batch index [1] did not converge',
  );
  expect(linalg.eigh(a.astype('float64')).eigenvalues.get(1, -1).item()).toBeCloseTo(2 ** 64, -6);
});

test("sizes beyond LAPACK's integers are refused", () => {
  const huge = (...shape: number[]) => nd.broadcastTo(nd.ones(1, { dtype: 'float32' }), shape);
  expectCode(() => linalg.det(huge(50_000, 50_000)), 'ERR_ND_TOO_LARGE');
  expectCode(() => linalg.eigvalsh(huge(50_000, 50_000)), 'ERR_ND_TOO_LARGE');
  expectCode(() => linalg.svdvals(huge(2 ** 31, 1)), 'ERR_ND_TOO_LARGE');
  expectCode(() => linalg.qr(huge(2 ** 32 + 2, 2), { mode: 'r' }), 'ERR_ND_TOO_LARGE');
});

test('a vast batch of empty matrices costs nothing', () => {
  expect(linalg.inv(nd.zeros([2 ** 40, 0, 0])).shape).toEqual([2 ** 40, 0, 0]);
});

test.each([2, 20])('R of %d rows is returned where only a reflection overflows', (rows) => {
  const a = nd.zeros([rows, 1], { dtype: 'float32' });
  a.set(':2', 0, 2 ** 127);
  expect(linalg.qr(a, { mode: 'r' }).item() / 2 ** 127).toBeCloseTo(-Math.SQRT2, 5);
});
