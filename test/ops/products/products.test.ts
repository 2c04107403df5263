import * as nd from 'stridewise';
import { expectValues, replayFamily } from '../../support';

replayFamily('products');

test('einsum does not form a product that a better order avoids', () => {
  // From left to right, the first step would have 2^36 elements.
  const v = nd.ones(2 ** 18);
  expectValues(nd.einsum('i,j,i,j', v, v, v, v), 'float64', 2 ** 36);
  const [tall, wide] = [v.reshape([-1, 2]), v.reshape([2, -1])];
  expectValues(nd.einsum('ab,bc,cd->ad', tall, wide, tall).get(5), 'float64', [2 ** 18, 2 ** 18]);
});

test('einsum takes a complex scalar last, and an out that is an operand', () => {
  expectValues(nd.einsum('i,', [1, 2], { re: 0, im: 1 }), 'complex128', [
    { re: 0, im: 1 },
    { re: 0, im: 2 },
  ]);
  const x = nd.arange(4).reshape([2, 2]);
  expectValues(nd.einsum('ji', x, { out: x }).flatten(), 'float64', [0, 2, 1, 3]);
});

test('a covariance is exactly symmetric', () => {
  const x = nd
    .arange(40 * 300)
    .reshape([300, 40])
    .multiply(0.7)
    .remainder(1.3);
  for (const aweights of [undefined, x.get(':', 1)]) {
    const c = nd.cov(x, { rowvar: false, aweights });
    expect(c.equal(c.T).all().item()).toBe(true);
  }
});
