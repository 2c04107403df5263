import * as nd from 'stridewise';
import { cycle, expectValues, LAYOUTS, onEachTeam, place, toDense } from '../support';
import {
  adjoint,
  expectNear,
  expectOrthonormalColumns,
  expectSolves,
  hilbert,
  LAPACK_DTYPES,
  type LapackDType,
  random,
} from './matrices';

const { linalg } = nd;

// Either side of the switches to fixed sides, to LAPACK's LU, to blocks of reflections, to QR before
// an SVD or least squares, and to threads.
const SQUARES = [0, 1, 2, 3, 5, 8, 9, 12, 13, 16, 17, 33, 130].map((side) => [side, side]);
const RECTANGLES = [
  [0, 3],
  [5, 1],
  [12, 4],
  [14, 7],
  [15, 8],
  [16, 8],
  [255, 3],
  [256, 3],
  [40, 32],
  [150, 70],
].flatMap((shape) => [shape, shape.toReversed()]);

function* inLayouts(matrices: readonly nd.NDArray[]): Generator<nd.NDArray> {
  for (const [turn, x] of matrices.entries()) yield place(toDense(x), cycle(LAYOUTS, turn)).array;
}

function regular(dtype: LapackDType, shapes: readonly number[][]): nd.NDArray[] {
  const batches = [
    [2, 3, 4, 4],
    [0, 3, 3],
    [3, 12, 12],
  ];
  return [...shapes, ...batches].map((shape, seed) => random(dtype, shape, seed));
}

/** Ill-conditioned, of low rank, zero, and near each end of the dtype's range. */
function awkward(dtype: LapackDType, rows: number, columns: number): nd.NDArray[] {
  const far = dtype === 'float32' || dtype === 'complex64' ? 1e30 : 1e290;
  const x = random(dtype, [rows, columns]);
  return [
    hilbert(dtype, rows, columns),
    random(dtype, [rows, 2]).matmul(random(dtype, [2, columns])),
    x.multiply(0),
    x.multiply(far),
    x.divide(far),
  ];
}

const everyShape = (dtype: LapackDType) =>
  inLayouts([
    ...regular(dtype, [...SQUARES, ...RECTANGLES, [2, 20, 9], [2, 9, 20]]),
    ...awkward(dtype, 40, 15),
    ...awkward(dtype, 12, 14),
  ]);

const everySquare = (dtype: LapackDType) =>
  inLayouts([...regular(dtype, SQUARES), ...awkward(dtype, 30, 30)]);

const expectAll = (flags: nd.NDArray): void => expect(flags.all().item()).toBe(true);

describe.each(LAPACK_DTYPES)('%s', (dtype) => {
  test('solve and inv', () => {
    const illConditioned = [hilbert(dtype, 6, 6), hilbert(dtype, 10, 10)];
    for (const a of inLayouts([...regular(dtype, SQUARES), ...illConditioned])) {
      const b = random(dtype, [...a.shape.slice(0, -1), 3]);
      expectSolves(a, linalg.solve(a, b), b);
      expectSolves(a, linalg.solve(a, b.get('..., :1')), b.get('..., :1'));
      expectSolves(a, linalg.inv(a), nd.eye(a.shape[a.ndim - 1]).broadcastTo(a.shape));
    }
  });

  test('cholesky', () => {
    for (const x of inLayouts(regular(dtype, SQUARES))) {
      const a = x.matmul(adjoint(x)).add(nd.eye(x.shape[x.ndim - 1], { dtype }).divide(100));
      const [lower, upper] = [linalg.cholesky(a), linalg.cholesky(a, { upper: true })];
      expectNear(lower.matmul(adjoint(lower)), a);
      expectNear(adjoint(upper).matmul(upper), a);
      expectAll(lower.equal(lower.matrixBandPart(-1, 0)));
      expectAll(upper.equal(upper.matrixBandPart(0, -1)));
    }
  });

  test.each(['reduced', 'complete'] as const)('qr, %s', (mode) => {
    for (const a of everyShape(dtype)) {
      const { Q, R } = linalg.qr(a, { mode });
      expectNear(Q.matmul(R), a);
      expectOrthonormalColumns(Q);
      expectAll(R.equal(R.matrixBandPart(0, -1)));
    }
  });

  test.each([true, false])('svd, with fullMatrices %s', (fullMatrices) => {
    for (const a of everyShape(dtype)) {
      const { U, S, Vh } = linalg.svd(a, { fullMatrices });
      const [rows, columns] = a.shape.slice(-2);
      const side = Math.min(rows, columns);
      const counts = [U.shape.at(-1), Vh.shape.at(-2)];
      expect(counts).toEqual(fullMatrices ? [rows, columns] : [side, side]);
      const scaled = U.get('...', `:${side}`).multiply(S.expandDims(-2));
      expectNear(scaled.matmul(Vh.get('...', `:${side}`, ':')), a);
      expectOrthonormalColumns(U);
      expectOrthonormalColumns(adjoint(Vh));
      expectAll(S.get('..., :-1').greaterEqual(S.get('..., 1:')));
      expectNear(linalg.svdvals(a), S);
    }
  });

  test('eigh', () => {
    for (const x of everySquare(dtype)) {
      const a = x.add(adjoint(x));
      const { eigenvalues: w, eigenvectors: v } = linalg.eigh(a);
      expectNear(v.multiply(w.expandDims(-2)).matmul(adjoint(v)), a);
      expectOrthonormalColumns(v);
      expectAll(w.get('..., :-1').lessEqual(w.get('..., 1:')));
      expectNear(linalg.eigvalsh(a, { UPLO: 'U' }), w);
    }
  });

  test('eig', () => {
    const defective = nd.eye(5, { k: 1, dtype });
    for (const a of [...everySquare(dtype), defective]) {
      const { eigenvalues: w, eigenvectors: v } = linalg.eig(a);
      const scale = nd.max(nd.abs(a), { initial: 0 }).toNumber();
      expectNear(a.matmul(v), v.multiply(w.expandDims(-2)), scale);
      expectNear(linalg.vectorNorm(v, { axis: -2 }), nd.ones(w.shape));
      const side = a.shape[a.ndim - 1];
      expectNear(linalg.eigvals(a).sum(-1), linalg.trace(a), side * side * scale);
    }
  });

  test('pinv and lstsq', () => {
    const lowRank = random(dtype, [20, 2]).matmul(random(dtype, [2, 9]));
    for (const a of inLayouts([...regular(dtype, RECTANGLES), lowRank, lowRank.T])) {
      const inverse = linalg.pinv(a);
      const scale = 1 + nd.max(nd.abs(inverse), { initial: 0 }).toNumber();
      expectNear(a.matmul(inverse).matmul(a), a, 4 * scale);
      const b = random(dtype, [...a.shape.slice(0, -1), 2]);
      const { x, rank } = linalg.lstsq(a, b);
      expectNear(x, inverse.matmul(b), 4 * scale ** 2);
      expectAll(rank.equal(linalg.matrixRank(a)));
    }
  });
});

test.each(['float32', 'float64'] as const)('narrow %s matrices of several strips', (dtype) => {
  for (const [rows, columns] of [
    [1025, 8],
    [2100, 5],
    [2100, 9],
  ]) {
    const x = random(dtype, [rows, columns]);
    // The products of the third column leave the range, or are all 0.
    const far = dtype === 'float32' ? 1e30 : 1e290;
    for (const scale of [1, 0, far, 1 / far]) {
      const scales = nd.ones(columns, { dtype });
      scales.set(2, scale);
      const { Q, R } = linalg.qr(x.multiply(scales));
      expectOrthonormalColumns(Q);
      if (scale === 0) expectNear(Q.matmul(R), x.multiply(scales));
      else expectNear(R.divide(scales), linalg.qr(x).R);
      if (scale === 1) expectNear(Q.matmul(R), x, 0.01);
    }
    for (const a of [x, x.T]) {
      const b = random(dtype, [a.shape[0], 1], 1);
      expectNear(linalg.lstsq(a, b).x, linalg.pinv(a).matmul(b));
    }
  }
});

test('the thread count does not change the QR of a narrow matrix', () => {
  const a = random('float32', [50_000, 5]);
  const [alone, ...others] = onEachTeam(() => linalg.qr(a).Q);
  for (const Q of others) expectAll(Q.equal(alone));
});

test('a rotation has the eigenvalues ±i', () => {
  expectValues(
    linalg.eigvals([
      [0, -1],
      [1, 0],
    ]),
    'complex128',
    [
      { re: 0, im: 1 },
      { re: 0, im: -1 },
    ],
  );
});

test.each([4, 12, 20])('a determinant of side %d does not overflow on the way', (side) => {
  const factors = nd.ones(side);
  factors.set(':4', [2 ** 800, 2 ** 800, 2 ** -800, -3 * 2 ** -800]);
  expect(linalg.det(nd.matrixDiag(factors)).item()).toBe(-3);
  const { sign, logabsdet } = linalg.slogdet(nd.eye(side).multiply(1e300));
  expect(sign.item()).toBe(1);
  expect(logabsdet.item()).toBeCloseTo(side * 300 * Math.LN10, 9);
});

test.each([3, 12, 20])('subnormal pivots are divided by, at side %d', (side) => {
  const ordinary = nd.ones([side, side]).add(nd.eye(side));
  const a = ordinary.multiply(2 ** -1030);
  expectNear(linalg.solve(a, a.sum(1)), nd.ones(side), 1000);
});

test('a long matrix whose QR would overflow is still decomposed and solved', () => {
  const a = nd.zeros([300, 2], { dtype: 'float32' });
  a.set(':2', [
    [2 ** 127, 0],
    [2 ** 127, 2 ** 126],
  ]);
  const small = a.divide(2 ** 100);
  expectNear(linalg.svdvals(a).divide(2 ** 100), linalg.svdvals(small));
  const { U, S, Vh } = linalg.svd(a, { fullMatrices: false });
  expectNear(
    U.multiply(S.divide(2 ** 100))
      .matmul(Vh)
      .get(':2'),
    small.get(':2'),
  );
  const x = nd.array([0.5, -1], { dtype: 'float32' });
  expectNear(linalg.lstsq(a, a.matmul(x)).x, x);
  const long = nd.zeros(300, { dtype: 'float32' });
  long.set(':2', x);
  expectNear(linalg.lstsq(a.T, a.T.matmul(long)).x, long);
});

test('a norm overflows or underflows only if its result does', () => {
  for (const scale of [2 ** 100, 2 ** -100]) {
    const x = nd.array([3 * scale, 4 * scale], { dtype: 'float32' });
    expect(linalg.norm(x).item()).toBe(5 * scale);
    expect(linalg.norm(x.astype('complex64')).item()).toBe(5 * scale);
    expect(linalg.vectorNorm(x, { ord: 3 }).item() / scale).toBeCloseTo(Math.cbrt(91), 5);
  }
  expect(linalg.norm([3 * 2 ** 1000, 4 * 2 ** 1000]).item()).toBe(5 * 2 ** 1000);
});
