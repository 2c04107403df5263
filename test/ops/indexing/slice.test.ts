import * as nd from 'stridewise';
import { expectCode } from '../../support';

const x = nd.arange(35).reshape([5, 7]);

test('it selects what the same bounds select as text', () => {
  const ends = [null, -9, -7, -2, 0, 1, 6, 7, 9];
  for (const start of ends) {
    for (const stop of ends) {
      for (const step of [null, 1, 3, -1, -2]) {
        const text = [start, stop, step].map((bound) => bound ?? '').join(':');
        const [got, expected] = [x.get(1, nd.slice(start, stop, step)), x.get(1, text)];
        expect([text, got.toArray(), got.strides]).toEqual([
          text,
          expected.toArray(),
          expected.strides,
        ]);
      }
    }
  }
});

test('a bound may be a bigint or an array of one element, which is read at once', () => {
  const start = nd.array([1], { dtype: 'int64' });
  const index = nd.slice(start, nd.array(6), 2n);
  start.fill(0);
  expect(x.get(0, index).toArray()).toEqual([1, 3, 5]);
  expect(x.get(0, nd.slice(undefined, 2n ** 70n)).size).toBe(7);
});

test('it mixes with other indices, and serves set', () => {
  const y = x.copy();
  y.set([0, 4], nd.slice(5, null), -1);
  expect(y.get(nd.slice(null, null, 4), '4:').toArray()).toEqual([
    [4, -1, -1],
    [32, -1, -1],
  ]);
});

test('a compiled function takes it by value', () => {
  let traces = 0;
  const part = nd.compile((y: nd.NDArray, index: nd.Slice) => {
    traces++;
    return y.get(0, index).add(1);
  });
  const results = [nd.slice(1, 3), nd.slice(1, 3), nd.slice(5, null)].map((at) => part(x, at));
  expect(results.map((y) => y.toArray())).toEqual([
    [2, 3],
    [2, 3],
    [6, 7],
  ]);
  expect(traces).toBe(2);
});

test('one argument is refused, since Python and JavaScript read it differently', () => {
  expect(() => (nd.slice as (n: number) => unknown)(3)).toThrow('slice(null, n)');
});

test.each<[unknown[], nd.ErrorCode]>([
  [[0, 1.5], 'ERR_ND_ARGUMENT'],
  [[Number.NaN, 1], 'ERR_ND_ARGUMENT'],
  [['1', 2], 'ERR_ND_ARGUMENT'],
  [[true, 2], 'ERR_ND_ARGUMENT'],
  [[nd.ones(2), 2], 'ERR_ND_ARGUMENT'],
  [[0, 1, 1, 1], 'ERR_ND_ARGUMENT'],
  [[0, 3, 0], 'ERR_ND_INDEX'],
])('the bounds %p are refused', (bounds, code) => {
  expectCode(() => x.get(nd.slice(...(bounds as [number, number]))), code);
});
