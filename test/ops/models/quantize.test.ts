import * as nd from 'stridewise';
import {
  call,
  doubles,
  expectSame,
  onEachTeam,
  onEachThreadCount,
  randomDense,
  replayFamily,
  toNd,
} from '../../support';

replayFamily('quantize');

describe.each([1, 3, 4, 7, 8, 15, 16, 17, 4097, 100_003])('on rows of %d', (length) => {
  const first = { scale: [0.1, 0.02, 0.7], zeroPoint: [3, -7, 0], axis: 0 };
  const second = { scale: 0.3, zeroPoint: 120 };
  const a = { ...first, values: toNd(randomDense('int8', [3, length], 1)) };
  const b = { ...second, values: toNd(randomDense('uint8', [length], 2)) };
  const reals = () => [nd.dequantize(a.values, first), nd.dequantize(b.values, second)] as const;

  test('quantize undoes dequantize', () => {
    expectSame(nd.quantize(reals()[0], { ...first, dtype: 'int8' }), doubles(a.values), 'int8');
    expectSame(nd.quantize(reals()[1], second), doubles(b.values), 'uint8');
  });

  test('the one-pass ops give what their steps do', () => {
    const result = { scale: 0.9, zeroPoint: -4, dtype: 'int8' } as const;
    const onThreads = length > 100_000 ? onEachTeam : onEachThreadCount;
    for (const name of ['add', 'subtract', 'multiply'] as const) {
      const expected = doubles(nd.quantize(call(name, ...reals()), result));
      onThreads(() => expectSame(nd.quantized[name](a, b, result), expected, name));
    }
    const isGreater = doubles(nd.greater(...reals()));
    onThreads(() => expectSame(nd.quantized.greater(a, b), isGreater, 'greater'));
  });
});

test('a bad scale leaves out unchanged', () => {
  const out = nd.full([2], 7, { dtype: 'int8' });
  expect(() => nd.quantize([1, 2], { scale: [1, -1], axis: 0, out })).toThrow(/scale/);
  expect(out.toArray()).toEqual([7, 7]);
});
