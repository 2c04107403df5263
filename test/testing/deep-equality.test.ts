// Arrays under node:assert and Jest. test/package/test-runners.mjs has Vitest and jsdom.

import assert from 'node:assert';
import { inspect } from 'node:util';
import * as nd from 'stridewise';
import { DTYPES, expectCode, LAYOUTS, place, randomDense, toNd } from '../support';

/** Each throws unless it finds its arguments equal. */
const COMPARISONS = {
  deepEqual: (a, b) => assert.deepEqual(a, b),
  deepStrictEqual: (a, b) => assert.deepStrictEqual(a, b),
  toEqual: (a, b) => expect(a).toEqual(b),
  toStrictEqual: (a, b) => expect(a).toStrictEqual(b),
  toMatchObject: (a, b) => expect(a).toMatchObject(b),
};

const full = (shape, value, dtype = 'float64') => nd.full(shape, value, { dtype });

describe.each(Object.entries(COMPARISONS))('%s', (_, compare) => {
  /** The message of the comparison's own failure, as opposed to an error of the package. */
  function failureOf(a, b) {
    try {
      compare(a, b);
    } catch (error) {
      if (error.code !== 'ERR_ASSERTION' && error.matcherResult === undefined) throw error;
      return error.message;
    }
    throw new Error(`${inspect(a)} passed for ${inspect(b)}`);
  }

  test.each(DTYPES)('finds equal %s arrays equal, in every layout', (dtype) => {
    for (const shape of [[], [0, 2], [3], [2, 3]]) {
      const values = randomDense(dtype, shape);
      for (const layout of LAYOUTS) compare(place(values, layout).array, toNd(values));
    }
  });

  test.each([[[]], [[1]], [[2, 3]]])('shows the values or dtypes that differ in %p', (shape) => {
    for (const nest of [(x) => x, (x) => ({ first: [x] })]) {
      const values = failureOf(nest(full(shape, 123).T), nest(full(shape, 456)));
      expect(values).toMatch('123');
      expect(values).toMatch('456');
      expect(failureOf(nest(full(shape, 1, 'int8')), nest(full(shape, 1)))).toMatch('int8');
    }
  });

  test('tells shapes apart', () => {
    const shapes = [[], [1], [1, 1], [2], [1, 2], [2, 1], [0], [0, 2], [0, 3], [2, 0]];
    for (const a of shapes) {
      for (const b of shapes) if (a !== b) failureOf(full(a, 1), full(b, 1));
    }
  });

  test('goes by the values that the arrays have at the time', () => {
    const [a, b] = [full([2], NaN), full([2], NaN)];
    compare(a, b);
    b.set(1, 0);
    failureOf(a, b);
  });

  test('never passes arrays whose values it cannot reach', () => {
    failureOf(Object.freeze(full([], 1)), Object.freeze(full([], 2)));
    const disposed = [full([], 1), full([], 2)];
    for (const x of disposed) x.dispose();
    expect(failureOf(...disposed)).toMatch('disposed');
  });

  test('neither shows the rest of a buffer nor exposes it', () => {
    const x = nd.array([777, 1, 777]).get('1:2');
    expect(failureOf(x, nd.array([2]))).not.toMatch('777');
    expect(x.isPrivate).toBe(true);
  });
});

test('rank 0 cannot be iterated, before a comparison or after', () => {
  const x = nd.array(1);
  expectCode(() => [...x], 'ERR_ND_SHAPE');
  expect(x).toEqual(nd.array(1));
  expect(() => Array.from(x)).toThrow();
});
