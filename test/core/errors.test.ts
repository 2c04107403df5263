// Bad input that every op must refuse in the same way. Each family tests its own besides, and
// test/memory tests the arrays that have lost their memory.

import * as nd from 'stridewise';
import { call, callMethod, Dense, detach, expectCode, placeOut, show } from '../support';

/** Each takes a float32 array of shape [2, 2], and gives one too. */
const WITH_OUT: Record<string, (x: unknown, ...options: unknown[]) => unknown> = {
  add: (x, ...options) => call('add', x, 1, ...options),
  maximum: (x, ...options) => call('maximum', 1, x, ...options),
  roll: (x, ...options) => call('roll', x, 1, ...options),
  tile: (x, ...options) => call('tile', x, 1, ...options),
  broadcastAlong: (x, ...options) =>
    call('broadcastAlong', 'add', x, square().get(0), 0, ...options),
};

function square(): nd.NDArray {
  return nd.ones([2, 2], { dtype: 'float32' });
}

describe.each(Object.entries(WITH_OUT))('%s', (_, op) => {
  test('leaves out unchanged when it throws', () => {
    const attempts: [Dense, object, `ERR_ND_${string}`][] = [
      [new Dense('float32', [2, 3]), {}, 'ERR_ND_SHAPE'],
      [new Dense('float32', [2]), {}, 'ERR_ND_SHAPE'],
      [new Dense('int32', [2, 2]), {}, 'ERR_ND_DTYPE'],
      [new Dense('float32', [2, 2]), { casting: 'safe' }, 'ERR_ND_ARGUMENT'],
    ];
    for (const [like, options, code] of attempts) {
      const out = placeOut(like, 'padded');
      expectCode(() => op(square(), { ...options, out: out.array }), code, `out of ${like}`);
      out.expectUnchanged();
    }
  });

  test('refuses an out that it cannot write', () => {
    const typed = new Float32Array(4);
    const [disposed, detached] = [square(), nd.asarray(typed, { shape: [2, 2] })];
    disposed.dispose();
    detach(typed.buffer);
    expectCode(() => op(square(), { out: disposed }), 'ERR_ND_DISPOSED');
    expectCode(() => op(square(), { out: detached }), 'ERR_ND_DETACHED');
    expectCode(() => op(square(), { out: square().get(0).broadcastTo([2, 2]) }), 'ERR_ND_READONLY');
    expectCode(
      () =>
        op(square(), {
          out: [
            [0, 0],
            [0, 0],
          ],
        }),
      'ERR_ND_ARGUMENT',
    );
  });

  test('refuses what is not an array, options that are not an object, and a surplus', () => {
    for (const value of [undefined, null, '1', {}, () => 1, Symbol('x'), [1, '2'], [null]]) {
      expectCode(() => op(value), 'ERR_ND_ARGUMENT', show(value));
    }
    for (const options of [0, 'float32', [0], square()]) {
      expectCode(() => op(square(), options), 'ERR_ND_ARGUMENT', `options ${typeof options}`);
    }
    expectCode(() => op(square(), {}, 1), 'ERR_ND_ARGUMENT');
  });
});

test('an unknown option is named', () => {
  expect(expectCode(() => call('roll', [1], 1, { axes: 0 }), 'ERR_ND_ARGUMENT')).toContain('axes');
});

test.each([1.5, Number.NaN, Number.POSITIVE_INFINITY, '1', null, {}])(
  '%p is no size, axis, shift or count',
  (value) => {
    const x = square();
    const calls: [string, ...unknown[]][] = [
      ['zeros', [2, value]],
      ['eye', value],
      ['reshape', x, [value, -1]],
      ['broadcastTo', x, [value, 2, 2]],
      ['transpose', x, [0, value]],
      ['expandDims', x, value],
      ['roll', x, value],
      ['roll', x, 1, { axis: [value] }],
      ['tile', x, [value]],
      ['matrixBandPart', x, value, 0],
      ['tensorAlongDimension', x, value, [0]],
      ['tensorAlongDimension', x, 0, [value]],
    ];
    for (const [op, ...args] of calls) {
      expect(() => call(op, ...args)).toThrow(
        expect.objectContaining({
          code: expect.stringMatching(/^ERR_ND_/),
          message: expect.stringContaining(op),
        }),
      );
    }
  },
);

test.each(['a', '', '1:2:3:4', '1.5:', '::0', '1,,2', '..'])('%p is no index', (index) => {
  expectCode(() => callMethod(square(), 'get', index), 'ERR_ND_INDEX');
});

test('nesting past rank 32, or without end, throws', () => {
  const cyclic: unknown[] = [];
  cyclic.push(cyclic);
  expectCode(() => call('array', cyclic), 'ERR_ND_SHAPE');
  expectCode(
    () => call('array', JSON.parse(`${'['.repeat(33)}1${']'.repeat(33)}`)),
    'ERR_ND_SHAPE',
  );
  expectCode(() => nd.zeros(new Array(33).fill(1)), 'ERR_ND_SHAPE');
});

test('a result too large for any buffer throws before any work', () => {
  const column = nd.broadcastTo(nd.array(1), [2 ** 30, 1]);
  const huge = nd.broadcastTo(column, [2 ** 30, 2 ** 22]);
  const attempts = [
    () => nd.add(column, column.T),
    () => nd.where(column, column.T, 0),
    () => nd.matrixDiag(column.T),
    () => nd.tile([1], [2 ** 31, 2 ** 31, 2 ** 31]),
    () => nd.empty([2 ** 32, 2 ** 32]),
    () => huge.copy(),
    () => huge.roll(1),
    () => huge.astype('int32'),
    () => huge.toTypedArray(),
  ];
  for (const attempt of attempts) expectCode(attempt, 'ERR_ND_TOO_LARGE');
});

test('a kernel shows a bad number as JavaScript would', () => {
  const take = (index: number) => expectCode(() => nd.take([1], nd.array([index])), 'ERR_ND_INDEX');
  expect(take(0.1)).toMatch('index 0.1 is');
  expect(take(NaN)).toMatch('index NaN is');
  const counts = nd.array([1, -Infinity]);
  expect(expectCode(() => nd.repeat([1, 2], counts), 'ERR_ND_VALUE')).toMatch('got -Infinity');
  const draw = () => nd.random.defaultRng(1).binomial(3, 1 + 2 ** -52);
  expect(expectCode(draw, 'ERR_ND_VALUE')).toMatch('got 1.0000000000000002');
});
