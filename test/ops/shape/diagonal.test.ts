import * as nd from 'stridewise';
import {
  byIndex,
  DTYPE_PER_SIZE,
  expectArray,
  expectCode,
  expectValues,
  place,
  randomDense,
  replayFamily,
} from '../../support';

replayFamily('diagonal');

test.each(DTYPE_PER_SIZE)('large batches and large matrices of %s', (dtype) => {
  for (const [batch, m, n] of [
    [9001, 3, 3],
    [70, 8, 17],
    [2, 259, 130],
  ]) {
    const values = randomDense(dtype, [batch, m, n]);
    const length = Math.min(m, n);
    const diagonal = byIndex(values, [batch, length], ([b, i]) => [b, i, i]);
    const only = byIndex(values, [batch, length, length], (at) => (at[1] === at[2] ? at : null));
    const hollow = byIndex(values, values.shape, (at) => (at[1] === at[2] ? null : at));
    const band = byIndex(values, values.shape, (at) =>
      at[1] - at[2] <= 1 && at[2] - at[1] <= 5 ? at : null,
    );
    for (const layout of ['C', 'F', 'reversed'] as const) {
      const [x, d, h] = [values, diagonal, hollow].map((each) => place(each, layout).array);
      const context = `${values} in layout ${layout}`;
      expectArray(nd.matrixDiagPart(x), diagonal, { context });
      expectArray(nd.matrixDiag(d), only, { context });
      expectArray(nd.matrixSetDiag(h, d), values, { context });
      expectArray(nd.matrixBandPart(x, 1, 5), band, { context });
    }
  }
});

test('diagonal is a read-only view', () => {
  const x = nd.eye(2);
  const diagonal = x.diagonal();
  x.set(1, 1, 5);
  expectValues(diagonal, 'float64', [1, 5]);
  expectCode(() => diagonal.fill(0), 'ERR_ND_READONLY');
});

test('NaN and infinity beside the diagonal stay out of it', () => {
  const x = nd.array([4, Number.NaN, Number.POSITIVE_INFINITY, Number.NaN, 6, 1], {
    shape: [2, 3],
  });
  expectValues(nd.matrixDiagPart(x), 'float64', [4, 6]);
});
