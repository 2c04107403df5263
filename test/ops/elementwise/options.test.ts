import * as nd from 'stridewise';
import { expectArray, expectCode, expectValues, replayFamily, toDense } from '../../support';

replayFamily('math_options');

test('writing to real and imag changes the complex array', () => {
  const z = nd.zeros([2], { dtype: 'complex64' });
  nd.real(z).fill(1);
  nd.imag(z).set(1, 5);
  expect([...z.data]).toEqual([1, 0, 1, 5]);
});

test('the imaginary part of a real or a read-only array cannot be written', () => {
  expectCode(() => nd.imag([1, 2]).fill(1), 'ERR_ND_READONLY');
  expectCode(() => nd.imag(nd.broadcastTo({ re: 1, im: 2 }, [3])).fill(1), 'ERR_ND_READONLY');
});

test('round leaves alone what scaling would overflow', () => {
  const extremes = [1e308, -Infinity, 0.1];
  expectValues(nd.round(extremes, 5), 'float64', extremes);
  expectValues(nd.round(extremes, 1e30), 'float64', extremes);
  expectValues(nd.round(extremes, -1e30), 'float64', [0, -Infinity, 0]);
  expectValues(nd.round(new Float32Array([1.26e-40]), 41), 'float32', [Math.fround(1.3e-40)]);
});

test('igamma and igammac answer for extreme arguments', () => {
  expectValues(nd.igamma(1e300, [5e299, 1e300, 2e300]), 'float64', [0, 0.5, 1]);
  const { MAX_VALUE, MIN_VALUE } = Number;
  expectValues(nd.igammac(MAX_VALUE, [MIN_VALUE, 1, MAX_VALUE]), 'float64', [1, 1, 0.5]);
  expectValues(nd.igamma([MIN_VALUE, 1, 1000], MAX_VALUE), 'float64', [1, 1, 1]);
});

test.each<[string, (x: nd.NDArray) => nd.NDArray, nd.DType]>([
  ['real', (z) => z.exp().real().add(1), 'complex64'],
  ['imag', (z) => z.square().imag().multiply(z.abs()), 'complex128'],
  ['angle', (z) => z.conj().angle({ deg: true }), 'complex64'],
  ['round', (x) => x.add(1).round(1).add(1), 'float16'],
  ['clip', (x) => x.clip(-1, 2).gelu({ approximate: 'tanh' }).log().nanToNum(), 'float32'],
])('a chain with %s gives the same when compiled', (_, chain, dtype) => {
  const x = nd.linspace(-3, 3, 1001).astype(dtype);
  expectArray(nd.compile(chain)(x), toDense(chain(x)));
});

test('round gives a wider out the values that it would return', () => {
  const x = nd.array([0.123], { dtype: 'float16' });
  expect(nd.round(x, 1, { out: nd.zeros([1]) }).toArray()).toEqual([0.0999755859375]);
});
