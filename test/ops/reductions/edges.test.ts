import * as nd from 'stridewise';
import { expectCode, expectValues } from '../../support';

const { NaN: nan, POSITIVE_INFINITY: infinity } = Number;

test('argmax gives the first NaN, and counts in C order whatever the layout', () => {
  expect(nd.argmax([2, 9, nan, nan]).item()).toBe(2n);
  expect(
    nd
      .argmax(
        nd.array(
          [
            [0, 7],
            [7, 1],
          ],
          { order: 'F' },
        ),
      )
      .item(),
  ).toBe(1n);
});

test('nanargmax never points at a NaN', () => {
  expect(nd.nanargmax([nan, -infinity]).item()).toBe(1n);
  expect(nd.nanargmin([nan, infinity]).item()).toBe(1n);
});

test('a fault that depends on values leaves out as it was', () => {
  const x = nd.ones([9000, 3]);
  x.set(8999, nan);
  const indices = nd.full([9000], 5n);
  expectCode(() => nd.nanargmax(x, { axis: 1, out: indices }), 'ERR_ND_VALUE');
  expect(nd.arrayEqual(indices, nd.full([9000], 5n))).toBe(true);

  const out = nd.full([2], 5);
  const weights = [
    [1, 1],
    [1, -1],
  ];
  expectCode(() => nd.average(nd.ones([2, 2]), { axis: 1, weights, out }), 'ERR_ND_VALUE');
  expectValues(out, 'float64', [5, 5]);
});

test('no elements have no maximum, unless there is an initial one', () => {
  const empty = nd.zeros([0, 2]);
  expect(expectCode(() => empty.max(), 'ERR_ND_SHAPE')).toMatch(/^max: .*\[0, 2\]/);
  expect(empty.max(1).shape).toEqual([0]);
  expectValues(empty.nanmax({ axis: 0, initial: 4 }), 'float64', [4, 4]);
});

test('out may overlap the input', () => {
  const make = () => nd.arange(6).reshape([2, 3]);
  let x = make();
  expectValues(x.sum({ axis: 0, out: x.get(1, '::-1') }), 'float64', [3, 5, 7]);
  x = make();
  expectValues(x.cumsum({ axis: 1, out: x }), 'float64', [
    [0, 1, 3],
    [3, 7, 12],
  ]);
  x = make();
  expectValues(x.diff({ out: x.get(':', '1:') }), 'float64', [
    [1, 1],
    [1, 1],
  ]);
  const v = nd.array([1, 2, 3, 4]);
  v.get(':3').cumulativeSum({ includeInitial: true, out: v });
  expectValues(v, 'float64', [0, 1, 3, 6]);
});

test('a large scan runs in place', () => {
  for (const axis of [0, 1]) {
    const x = nd
      .arange(301 * 203)
      .remainder(17)
      .astype('float32')
      .reshape([301, 203]);
    const wanted = x.cumsum(axis);
    expect(nd.arrayEqual(x.cumsum({ axis, out: x }), wanted)).toBe(true);
  }
});

test('every axis of the highest rank can be reduced', () => {
  const x = nd.ones([2, ...new Array(29).fill(1), 3, 2], { dtype: 'complex64' });
  expect(x.sum().item()).toEqual({ re: 12, im: 0 });
  expect(x.max({ axis: 0, initial: 2, keepdims: true }).ndim).toBe(32);
});

test('a broadcast axis counts every repeat', () => {
  const x = nd.broadcastTo(nd.array([1, 2, 4]), [10_000, 3]);
  expectValues(x.sum(0), 'float64', [10_000, 20_000, 40_000]);
  expectValues(x.argmax(0), 'int64', [0n, 0n, 0n]);
  expect([x.sum().item(), x.argmax().item(), x.cumsum(0).item(-1, 2)]).toEqual([7e4, 2n, 4e4]);
});

// test/types/samples/reductions.ts holds the declarations to the same dtypes.
test('result dtypes follow the input, the options and the weights', () => {
  const bytes = nd.ones([2, 2], { dtype: 'uint8' });
  const floats = nd.ones([2, 2], { dtype: 'float32' });
  const results: [nd.NDArray, nd.DType][] = [
    [bytes.sum(0), 'uint64'],
    [nd.prod(bytes, { dtype: 'int8' }), 'int8'],
    [floats.sum({ out: nd.zeros([]) }), 'float64'],
    [bytes.mean([0, 1]), 'float64'],
    [floats.astype('complex64').var({ ddof: 1 }), 'float32'],
    [bytes.max(nd.array([0])), 'uint8'],
    [floats.argmax(1), 'int64'],
    [floats.any(), 'bool'],
    [floats.average(), 'float32'],
    [floats.average({ axis: 0, weights: [1, 2] }), 'float64'],
    [nd.average(floats, { weights: bytes }), 'float32'],
    [bytes.cumsum(1), 'uint64'],
    [bytes.diff(), 'uint8'],
    [floats.diff({ prepend: 0 }), 'float32'],
    [nd.diff(bytes, { append: 0.5 }), 'float64'],
    [bytes.trace(), 'uint64'],
  ];
  expect(results.map(([x]) => x.dtype)).toEqual(results.map(([, dtype]) => dtype));
});
