import * as nd from 'stridewise';
import { call, Dense, expectCode, expectValues, replayFamily } from '../../support';

const { cases } = replayFamily('unary');

describe('the dtype option', () => {
  const bytes = nd.array([0, 16], { dtype: 'uint8' });

  test('sets the dtype that the op computes in', () => {
    expectValues(nd.sqrt(bytes, { dtype: 'float64' }), 'float64', [0, 4]);
    expectValues(nd.square(bytes, { dtype: 'int32' }), 'int32', [0, 256]);
    expectValues(nd.invert(5, { dtype: 'int8' }), 'int8', -6);
    expectValues(nd.isnan([1, Number.NaN], { dtype: 'bool' }), 'bool', [false, true]);
  });

  test('names the real result of a complex magnitude', () => {
    const z = nd.array([{ re: 1, im: 1 }], { dtype: 'complex64' });
    expectValues(nd.abs(z, { dtype: 'float64' }), 'float64', [Math.SQRT2]);
    expectValues(nd.abs(z, { dtype: 'float32' }), 'float32', [Math.fround(Math.SQRT2)]);
    expectCode(() => nd.abs(z.astype('complex128'), { dtype: 'float32' }), 'ERR_ND_DTYPE');
  });

  test.each([
    ['sqrt', 'int32'],
    ['isnan', 'float32'],
    ['abs', 'complex64'],
    ['negative', 'bool'],
  ])('%s refuses to give %s', (op, dtype) => {
    expectCode(() => call(op, bytes, { dtype }), 'ERR_ND_DTYPE');
  });
});

test('out may be the input, and must be able to hold the result', () => {
  const x = nd.square(nd.arange(37));
  expect(nd.sqrt(x, { out: x })).toBe(x);
  expect(x.toArray()).toEqual(nd.arange(37).toArray());
  expectCode(() => nd.sqrt(x, { out: nd.zeros([37], { dtype: 'int32' }) }), 'ERR_ND_DTYPE');
});

const onBools = cases.filter(
  ({ args: [x], error }) => x instanceof Dense && x.dtype === 'bool' && !error,
);

test.each([...new Set([...onBools.map(({ op }) => op), 'invert'])])(
  '%s takes any non-zero bool byte as true',
  (op) => {
    const loud = nd.frombuffer(new Uint8Array([0, 2, 255]), { dtype: 'bool' });
    expect(call(op, loud).toTypedArray()).toEqual(call(op, [false, true, true]).toTypedArray());
  },
);

test('complex expm1 and log1p keep their digits near 0', () => {
  const z = { re: 1e-20, im: -2e-20 };
  expect([nd.expm1(z).item(), nd.log1p(z).item()]).toEqual([z, z]);
});

test('the magnitude and sign of a complex number do not overflow', () => {
  const scale = 2 ** 1000;
  expect(nd.abs({ re: 3 * scale, im: 4 * scale }).item()).toBe(5 * scale);
  const sign = nd.sign({ re: Number.MAX_VALUE, im: -Number.MAX_VALUE }).item();
  expect(sign.re).toBeCloseTo(Math.SQRT1_2, 15);
  expect(sign.im).toBeCloseTo(-Math.SQRT1_2, 15);
});
