import * as nd from 'stridewise';
import { call, replayFamily } from '../../support';

replayFamily('ufunc_methods');

const { assertAllclose, assertArrayEqual } = nd.testing;
const rng = nd.random.defaultRng(1);

describe('reduceat', () => {
  // Both sides of the length from which a range goes to the reduction's own kernel.
  const bounds = [0, 1, 256, 512, 519, 527, 40_000];

  test.each([
    ['add', 'float32'],
    ['add', 'int64'],
    ['multiply', 'uint64'],
    ['maximum', 'int8'],
    ['fmin', 'float64'],
    ['logicalAnd', 'bool'],
    ['bitwiseXor', 'int32'],
    ['hypot', 'float64'],
  ] as const)('%s of long and short ranges of %s', (name, dtype) => {
    for (const columns of [1, 3]) {
      const x = rng.integers(1, 60, [40_000, columns]).multiply(2).add(1).astype(dtype);
      const ranges = bounds.slice(1).map((stop, at) => x.get(nd.slice(bounds[at], stop)));
      const expected = nd.stack(ranges.map((range) => call('ufunc.reduce', name, range)));
      const check = dtype.startsWith('float') ? assertAllclose : assertArrayEqual;
      check(call('ufunc.reduceat', name, x, bounds.slice(0, -1)), expected, { strict: true });
    }
  });

  test('takes rows that are wider than a strip', () => {
    const x = nd.arange(3 * 300).reshape([3, 300]);
    assertArrayEqual(nd.ufunc.reduceat('add', x, [0, 2]), nd.stack([x.get(':2').sum(0), x.get(2)]));
  });

  test('a sum of 256 bools is true as a bool', () => {
    const flags = nd.ones(256, { dtype: 'bool' });
    expect(nd.ufunc.reduceat('add', flags, [0], { dtype: 'bool' }).toArray()).toEqual([true]);
  });

  test('has a compiled gradient for any starts, with ranges that overlap', () => {
    const total = (x: nd.NDArray, starts: nd.NDArray) => nd.ufunc.reduceat('add', x, starts).sum();
    const slopes = nd.compile(nd.grad(total));
    expect(slopes(nd.ones(5), nd.array([0, 4, 1])).toArray()).toEqual([1, 2, 2, 2, 2]);
    expect(slopes(nd.ones(5), nd.array([2, 3, 4])).toArray()).toEqual([0, 0, 1, 1, 1]);
  });

  test('a product that no range holds cannot spoil the gradient', () => {
    const total = (x: nd.NDArray) => nd.ufunc.reduceat('multiply', x, [1, 2, 3, 4]).sum();
    const x = nd.array([NaN, 1e200, 1e200, 1e200, 2, 3]);
    expect(nd.grad(total)(x).toArray()).toEqual([0, 1, 1, 1, 3, 2]);
  });
});

describe('accumulate', () => {
  test.each([0, 1])('a running maximum is carried across buffers along axis %i', (axis) => {
    const x = rng.normal(0, 1, [9000, 3]).cumsum(0).astype('float16');
    const lanes = axis === 0 ? x : x.T;
    const running = nd.ufunc.accumulate('maximum', lanes, axis);
    let held = -Infinity;
    const expected = (x.get(':', 1).toArray() as number[]).map((value) => {
      held = Math.max(held, value);
      return held;
    });
    assertArrayEqual(running.take(1, { axis: 1 - axis }), expected);
  });

  test('the gradient of a running maximum goes to the latest of equal elements', () => {
    const slopes = nd.grad((x: nd.NDArray) => nd.ufunc.accumulate('maximum', x).sum());
    expect(slopes(nd.array([2, 1, 2, 0, 3])).toArray()).toEqual([2, 0, 2, 0, 1]);
  });
});

describe('at', () => {
  const grid = () => nd.arange(1, 7).reshape([2, 3]);

  test.each<[string, unknown[], number[]]>([
    [
      'add',
      [
        [1, 1],
        [1, 2, 3],
      ],
      [1, 2, 3, 6, 9, 12],
    ],
    ['subtract', [[0, 0, 1], [2, 2, -3], 1], [1, 2, 1, 3, 5, 6]],
    ['multiply', [':', [0, 0], [2, 3]], [6, 2, 3, 24, 5, 6]],
    ['minimum', [-1, 5], [1, 2, 3, 4, 5, 5]],
    ['maximum', [0, '1:', [9, 0]], [1, 9, 3, 4, 5, 6]],
    ['add', [1, 2, 10], [1, 2, 3, 4, 5, 16]],
  ])('%s at %j', (name, args, expected) => {
    const update = (x: nd.NDArray) => call('ufunc.at', name, x, ...args);
    for (const x of [grid(), grid().astype('float16'), grid().astype('uint8', { order: 'F' })]) {
      expect(update(x)).toBe(x);
      expect(x.ravel().toArray()).toEqual(expected);
    }
    const ofCopy = (x: nd.NDArray) => update(x.copy()).ravel();
    expect(nd.compile(ofCopy)(grid()).toArray()).toEqual(expected);
    expect(
      nd
        .vmap(ofCopy)(nd.stack([grid(), grid()]))
        .toArray(),
    ).toEqual([expected, expected]);
  });

  test('takes a mask, but not in a compiled function', () => {
    const masked = nd.compile((y: nd.NDArray) => nd.ufunc.at('add', y.copy(), y.greater(4), 1));
    expect(() => masked(grid())).toThrow(expect.objectContaining({ code: 'ERR_ND_TRACE' }));
    const x = grid();
    expect(nd.ufunc.at('add', x, x.greater(4), [10, 20]).ravel().toArray()).toEqual([
      1, 2, 3, 4, 15, 26,
    ]);
  });

  test('has a gradient in its values', () => {
    const loss = (values: nd.NDArray) =>
      nd.ufunc.at('subtract', nd.zeros(2), [1, 0, 1], values).dot([2, 3]);
    expect(nd.grad(loss)(nd.ones(3)).toArray()).toEqual([-3, -2, -3]);
  });

  test.each<[unknown[], string]>([
    [[[0, 2], 1], 'ERR_ND_INDEX'],
    [[[nd.array([0, 1]), nd.array([1, 0])], 1], 'ERR_ND_INDEX'],
    [[[0], 0.5], 'ERR_ND_DTYPE'],
    [[[0], [1, 2]], 'ERR_ND_SHAPE'],
    [[[0]], 'ERR_ND_ARGUMENT'],
  ])('a bad call, %#, leaves the array as it was', (args, code) => {
    const x = grid().astype('int32');
    expect(() => call('ufunc.at', 'add', x, ...args)).toThrow(expect.objectContaining({ code }));
    assertArrayEqual(x, grid());
  });
});

test.each([
  ['hypot', [0, 3, 0, 4], [0, 0.6, 0, 0.8]],
  ['logaddexp', [-Infinity, 1, -Infinity, 1], [0, 0.5, 0, 0.5]],
])('two neutral elements that meet in a fold by %s have no gradient', (name, values, expected) => {
  const slopes = nd.grad((x: nd.NDArray) => call('ufunc.reduce', name, x));
  assertAllclose(slopes(nd.array(values)), expected);
});

test.each<[string, unknown, unknown[], string]>([
  ['reduce', 'subtract', [[1]], 'logaddexp2'],
  ['accumulate', 'constructor', [[1]], 'logaddexp2'],
  ['reduceat', nd.add, [[1], [0]], 'logaddexp2'],
  ['outer', 'sqrt', [1, 2], 'xlogy'],
  ['at', 'hypot', [nd.ones(1), 0, 1], 'subtract'],
])('%s refuses another op, and lists its own', (name, op, args, listed) => {
  const message = expect.stringMatching(`^ufunc.${name}: op must be one of .*'${listed}'`);
  expect(() => call(`ufunc.${name}`, op, ...args)).toThrow(
    expect.objectContaining({ code: 'ERR_ND_ARGUMENT', message }),
  );
});

test('outer passes on the options of its op', () => {
  const near = nd.ufunc.outer('isclose', [1, 2], [1.05, 3], { atol: 0.1 });
  expect(near.ravel().toArray()).toEqual([true, false, false, false]);
});
