import { AssertionError } from 'node:assert';
import * as nd from 'stridewise';
import { DTYPES, expectCode, LAYOUTS, place, randomDense, toNd } from '../support';

const { assertAllclose, assertArrayEqual } = nd.testing;

/** The message of the AssertionError that `check` must throw. */
function failureOf(check) {
  try {
    check();
  } catch (error) {
    expect(error).toBeInstanceOf(AssertionError);
    return error.message;
  }
  throw new Error(`${check} passed`);
}

describe.each(Object.entries(nd.testing))('%s', (_, check) => {
  test.each(DTYPES)('finds the one %s element that differs, in every layout', (dtype) => {
    for (const shape of [[], [0, 2], [5], [2, 3, 2]]) {
      const values = randomDense(dtype, shape);
      for (const layout of LAYOUTS) {
        const x = place(values, layout).array;
        check(x, toNd(values), { strict: true });
        if (x.size === 0) continue;
        const changed = toNd(values);
        changed.flat[-1] = x.equal(0).item(-1) ? 1 : 0;
        const message = failureOf(() => check(x, changed));
        expect(message).toMatch(`1 of ${x.size} elements differ`);
        expect(message).toMatch(`at [${shape.map((size) => size - 1).join(', ')}]`);
      }
    }
  });

  test('matches NaN with NaN, and an infinity only with itself', () => {
    check([NaN, Infinity, -Infinity, 0], [NaN, Infinity, -Infinity, -0]);
    check({ re: NaN, im: 0 }, { re: 1, im: NaN });
    for (const other of [1, NaN, -Infinity]) {
      failureOf(() => check([Infinity], [other]));
      failureOf(() => check([other], [Infinity]));
    }
    failureOf(() => check([NaN, 1], [1, NaN]));
  });

  test('broadcasts only a scalar, and with strict not even that', () => {
    check([[2, 2]], 2);
    check(2, [2, 2]);
    expect(failureOf(() => check([[2, 2]], [2, 2]))).toMatch('shapes differ: [1, 2] and [2]');
    failureOf(() => check([2, 2], [2]));
    failureOf(() => check(nd.zeros([0, 2]), nd.zeros([0, 3])));
    failureOf(() => check([2, 2], 2, { strict: true }));
  });

  test('compares dtypes only with strict', () => {
    check(new Uint8Array([1]), [1]);
    expect(failureOf(() => check(new Uint8Array([1]), [1], { strict: true }))).toMatch(
      'dtypes differ: uint8 and float64',
    );
  });

  test('refuses bad arguments, and a trace', () => {
    expectCode(() => check([1]), 'ERR_ND_ARGUMENT');
    for (const options of [1e-3, { tolerance: 1 }, { strict: 1 }, { errMsg: 1 }, { rtol: '1' }]) {
      expectCode(() => check([1], [1], options), 'ERR_ND_ARGUMENT');
    }
    expectCode(() => nd.compile((x) => check(x, x))(nd.ones(1)), 'ERR_ND_TRACE');
  });
});

test("assertAllclose has NumPy's tolerances, relative to the desired value", () => {
  assertAllclose(1 + 0.9e-7, 1);
  failureOf(() => assertAllclose(1 + 1.1e-7, 1));
  failureOf(() => assertAllclose(1e-300, 0));
  assertAllclose(1e-9, 0, { atol: 1e-8 });
  assertAllclose(1, 2, { rtol: 0.5 });
  failureOf(() => assertAllclose(2, 1, { rtol: 0.5 }));
  failureOf(() => assertAllclose(NaN, NaN, { equalNan: false }));
});

test('assertArrayEqual is exact', () => {
  failureOf(() => assertArrayEqual([2n ** 60n], [2n ** 60n + 1n]));
  failureOf(() => assertArrayEqual(new Float32Array([0.1]), 0.1));
});

test('a failure shows how many differ, where, and the values', () => {
  const actual = nd.arange(8, { dtype: 'float32' }).reshape([2, 4]);
  expect(failureOf(() => assertAllclose(actual, 2, { errMsg: 'layer 3' })).split('\n')).toEqual([
    'assertAllclose: layer 3: 7 of 8 elements differ by more than rtol 1e-7 and atol 0 allow',
    '  at [0, 0]: actual 0, desired 2',
    '  at [0, 1]: actual 1, desired 2',
    '  at [0, 3]: actual 3, desired 2',
    '  at [1, 0]: actual 4, desired 2',
    '  at [1, 1]: actual 5, desired 2',
    '  and at 2 more',
    'the largest of these differences is 5, and the largest relative one 2.5',
    'actual:  array([[0., 1., 2., 3.],',
    '                [4., 5., 6., 7.]], dtype=float32)',
    'desired: array(2.)',
  ]);
});
