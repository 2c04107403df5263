import * as nd from 'stridewise';
import { replayFamily } from '../support';

replayFamily('polynomials');

const fault = (code: nd.ErrorCode, text: string) =>
  expect.objectContaining({ code, message: expect.stringContaining(text) });

describe('polyfit', () => {
  const seconds = nd.arange(100);
  const values = nd.polyval([0.5, -2, 1, 7], seconds);

  test('says how many points it needs', () => {
    expect(() => nd.polyfit([1, 2], [3, 4], 2)).toThrow(
      fault('ERR_ND_SHAPE', 'polyfit: a fit of degree 2 needs at least 3 points, got 2'),
    );
    expect(() => nd.polyfit([1, 2], [3, 4], 1, { cov: true })).toThrow(
      fault('ERR_ND_SHAPE', 'the covariance of a fit of degree 1 needs at least 3 points, got 2'),
    );
  });

  test('names a point that is not finite', () => {
    const columns = nd.ones([3, 2]).set(2, 1, NaN);
    expect(() => nd.polyfit([1, 2, 3], columns, 1)).toThrow(
      fault('ERR_ND_LINALG', 'y holds NaN at point 2'),
    );
    expect(() => nd.polyfit([1, 2, 3], [1, 2, 3], 1, { w: [1, Infinity, 1] })).toThrow(
      fault('ERR_ND_LINALG', 'w holds Infinity at point 1'),
    );
  });

  test('refuses timestamps whose powers are too alike, also when compiled or mapped', () => {
    const fit = (x: nd.NDArray) => nd.polyfit(x, values, 3);
    const timestamps = seconds.add(1.7e9);
    const refusal = fault('ERR_ND_LINALG', 'only 2 of the 4 coefficients of degree 3');
    expect(() => fit(timestamps)).toThrow(refusal);
    const compiled = nd.compile(fit);
    nd.testing.assertAllclose(compiled(seconds), [0.5, -2, 1, 7]);
    expect(() => compiled(timestamps)).toThrow(refusal);
    expect(() => nd.vmap(fit)(nd.stack([seconds, timestamps]))).toThrow(refusal);
    expect(nd.polyfit(timestamps, values, 3, { full: true }).rank.item()).toBe(2n);
  });

  test('fits many float32 points, which the cutoff of float32 would not', () => {
    const x = nd.linspace(1, 2, 100_000).astype('float32');
    nd.testing.assertAllclose(nd.polyfit(x, nd.polyval([1, 2, 3, 4], x), 3), [1, 2, 3, 4]);
  });

  test('keeps the covariance accurate far from the origin', () => {
    // A shift of x changes neither the first coefficient nor its variance.
    const variance = (x: nd.NDArray) =>
      nd.polyfit(x, values, 2, { cov: 'unscaled' }).covariance.get(0, 0);
    nd.testing.assertAllclose(variance(seconds.add(1e6)), variance(seconds), { rtol: 1e-5 });
  });

  test('gives a Hermitian covariance for complex x', () => {
    const x = nd.array([{ re: 1, im: 2 }, { re: 0, im: -1 }, 3]);
    const powers = nd.vander(x, { N: 2 });
    nd.testing.assertAllclose(
      nd.polyfit(x, [1, 2, 4], 1, { cov: 'unscaled' }).covariance,
      nd.linalg.inv(powers.conj().T.matmul(powers)),
    );
  });
});

test('polyval of many points and coefficients is the product with their powers', () => {
  const [p, x] = [nd.linspace(1, 2, 40), nd.linspace(0, 1, 5000)];
  nd.testing.assertAllclose(nd.polyval(p, x), nd.vander(x, { N: 40 }).matmul(p), { rtol: 1e-13 });
});

test('very many integrations leave only the last constants', () => {
  const p = nd.polyint([1e308], { m: 5000, k: 6 });
  expect(p.get('-4:').toArray()).toEqual([1, 3, 6, 6]);
  expect(p.get(':-200').any().item()).toBe(false);
});

test('roots names a leading coefficient that is too small for the others', () => {
  expect(() => nd.roots([0, 1e-300, 1, 1e300])).toThrow(
    fault('ERR_ND_LINALG', 'p overflows when divided by its leading 1e-300'),
  );
});

test('a root at 0 has a derivative', () => {
  // The product of the roots of a monic quadratic is its constant.
  const product = (c: nd.NDArray) =>
    nd
      .roots(nd.polyadd([1, -3, 0], c))
      .prod()
      .real();
  nd.testing.assertAllclose(nd.grad(product)(nd.array([0])), [1]);
});
