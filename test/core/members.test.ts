// NumPy's everyday members: `flat`, `nbytes`, `itemsize` and `dot`, and `toArray` with a rank.

import assert from 'node:assert';
import * as nd from 'stridewise';
import {
  callMethod,
  DTYPES,
  elements,
  expectArray,
  expectCode,
  expectValues,
  itemSize,
  LAYOUTS,
  place,
  placeOut,
  randomDense,
  WRITABLE_LAYOUTS,
} from '../support';

const SHAPES = [[], [0, 3], [4], [2, 3, 2]];

describe.each(DTYPES)('%s', (dtype) => {
  test('flat reads in C order, and the byte counts hold, in every layout', () => {
    for (const shape of SHAPES) {
      const values = randomDense(dtype, shape);
      const expected = elements(values);
      for (const layout of LAYOUTS) {
        const x = place(values, layout).array;
        const { flat } = x;
        expect([...flat]).toEqual(expected);
        expect(expected.map((_, at) => flat[at])).toEqual(expected);
        expect(expected.map((_, at) => flat[at - flat.length])).toEqual(expected);
        expect([x.itemsize, x.nbytes]).toEqual([itemSize(dtype), values.bytes.length]);
        expect(x.toArray({ ndim: shape.length })).toEqual(x.toArray());
      }
    }
  });

  test('flat writes to the array itself, in every layout', () => {
    for (const shape of SHAPES) {
      const values = randomDense(dtype, shape);
      for (const layout of WRITABLE_LAYOUTS) {
        const out = placeOut(values, layout);
        for (const [at, element] of elements(values).entries()) out.array.flat[at] = element;
        expectArray(out.array, values, { context: layout });
        out.expectMarginsUnchanged();
      }
    }
  });

  test('the method dot is the function', () => {
    for (const layout of LAYOUTS) {
      const [a, b] = [0, 1].map((seed) => place(randomDense(dtype, [3, 3], seed), layout).array);
      expect(a.dot(b)).toEqual(nd.dot(a, b));
    }
  });
});

describe('flat', () => {
  test('sees later writes, and can be iterated twice', () => {
    const x = nd.arange(3);
    const { flat } = x;
    expect([...flat]).toEqual([0, 1, 2]);
    x.set(1, 7);
    expect([...flat]).toEqual([0, 7, 2]);
    assert.notDeepEqual(flat, nd.arange(3).flat);
  });

  test('refuses every write that it cannot make, outside strict mode too', () => {
    const x = nd.arange(4).reshape([2, 2]);
    const run = (code, array = x) => new Function('x', code).bind(undefined, array);
    for (const index of ['4', '-5', '0.5', "'1:3'", '[0, 1]', 'x.greater(1)', 'true', "'length'"]) {
      expectCode(run(`x.flat[${index}] = 9`), 'ERR_ND_INDEX', index);
    }
    expectCode(run("x.flat['1:3']"), 'ERR_ND_INDEX');
    expectCode(run('x.flat[0] = [1, 2]'), 'ERR_ND_SHAPE');
    expectCode(run("x.flat[0] = '9'"), 'ERR_ND_ARGUMENT');
    expect(expectCode(run('x.flat = 9'), 'ERR_ND_ARGUMENT')).toMatch('fill');
    expectCode(run('x.flat[0] = 9', x.broadcastTo([2, 2, 2])), 'ERR_ND_READONLY');
    expectValues(x.ravel(), 'float64', [0, 1, 2, 3]);
  });

  test('can be written, but not read, in a compiled function', () => {
    const marked = nd.compile((x) => {
      const y = x.add(1).T;
      y.flat[1] = x.sum();
      return y.ravel();
    });
    expectValues(marked(nd.arange(4).reshape([2, 2])), 'float64', [1, 6, 2, 4]);
    expectCode(() => nd.compile((x) => x.flat[0])(nd.ones(2)), 'ERR_ND_TRACE');
  });
});

test('toArray refuses another rank than ndim', () => {
  const x = nd.zeros([2, 3]);
  for (const ndim of [0, 1, 3]) {
    expect(expectCode(() => x.toArray({ ndim }), 'ERR_ND_SHAPE')).toMatch('[2, 3]');
  }
  for (const options of [2, { ndim: '2' }, { rank: 2 }]) {
    expectCode(() => callMethod(x, 'toArray', options), 'ERR_ND_ARGUMENT');
  }
});
