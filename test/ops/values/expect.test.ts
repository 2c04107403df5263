import * as nd from 'stridewise';
import { call, DTYPES, expectCode, LAYOUTS, place, randomDense } from '../../support';

test.each(DTYPES)('returns the same %s array, in every layout', (dtype) => {
  for (const shape of [[], [0, 2], [2, 3]]) {
    for (const layout of LAYOUTS) {
      const x = place(randomDense(dtype, shape), layout).array;
      const anySizes = shape.map(() => null);
      for (const options of [undefined, { dtype }, { dtype, shape }, { shape: anySizes }]) {
        expect(nd.expect(x, options)).toBe(x);
      }
      for (const other of DTYPES.filter((each) => each !== dtype)) {
        expectCode(() => nd.expect(x, { dtype: other }), 'ERR_ND_DTYPE');
      }
    }
  }
});

test('says what it expected and what came', () => {
  const x = nd.zeros([2, 3]);
  expect(expectCode(() => nd.expect(x, { shape: [null, 384] }), 'ERR_ND_SHAPE')).toBe(
    'expect: expected shape [null, 384], got [2, 3]',
  );
  expect(expectCode(() => nd.expect(x, { dtype: 'int8' }), 'ERR_ND_DTYPE')).toBe(
    'expect: expected dtype int8, got float64',
  );
  for (const shape of [[], [null], [2, 3, null], [3, 2], [1, 3]]) {
    expectCode(() => nd.expect(x, { shape }), 'ERR_ND_SHAPE');
  }
});

test('refuses what is no NDArray, and malformed options', () => {
  const x = nd.zeros([2]);
  for (const value of [undefined, 1, [1], new Float64Array(1), { x }]) {
    expectCode(() => nd.expect(value), 'ERR_ND_ARGUMENT');
  }
  for (const options of ['float64', { shape: 2 }, { shape: null }, { shape: [undefined] }]) {
    expectCode(() => call('expect', x, options), 'ERR_ND_ARGUMENT');
  }
  expectCode(() => nd.expect(x, { shape: [-1] }), 'ERR_ND_VALUE');
  expectCode(() => call('expect', x, { dtype: 'float' }), 'ERR_ND_DTYPE');
});

test('checks the arguments of a compiled function', () => {
  const double = nd.compile((x) => nd.expect(x, { shape: [null, 2] }).multiply(2));
  expect(double(nd.ones([1, 2])).toArray()).toEqual([[2, 2]]);
  expectCode(() => double(nd.ones([1, 3])), 'ERR_ND_SHAPE');
});
