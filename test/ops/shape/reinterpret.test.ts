// `x.view(dtype)`.

import * as nd from 'stridewise';
import {
  callMethod,
  Dense,
  DTYPES,
  expectArray,
  expectCode,
  expectSameWhenRecorded,
  expectValues,
  itemSize,
  LAYOUTS,
  place,
  randomDense,
  toDense,
  toNd,
} from '../../support';

const bytes = (shape, seed = 0) => toNd(randomDense('uint8', shape, seed)).copy();

describe.each(DTYPES)('%s', (from) => {
  // A copy of bools need not keep their bytes, so those have a test of their own.
  const targets = DTYPES.filter((to) => to !== 'bool');

  test('keeps the bytes under a dtype of the same size, in every layout', () => {
    for (const to of targets.filter((each) => itemSize(each) === itemSize(from))) {
      for (const shape of [[], [0, 2], [5], [2, 3, 4]]) {
        const values = randomDense(from, shape);
        for (const layout of LAYOUTS) {
          const { array } = place(values, layout);
          const seen = array.view(to);
          expectArray(seen, new Dense(to, shape, values.bytes), { context: `${layout} as ${to}` });
          expect(seen.strides).toEqual(array.strides);
          expect(nd.sharesMemory(seen, array)).toBe(array.size > 0);
        }
      }
    }
  });

  test('resizes the last axis for a dtype of another size', () => {
    for (const to of targets.filter((each) => itemSize(each) !== itemSize(from))) {
      const values = randomDense(from, [4, 16]);
      const columns = (16 * itemSize(from)) / itemSize(to);
      const expected = toNd(new Dense(to, [4, columns], values.bytes));
      const x = toNd(values);
      const changes = [
        (y) => y,
        (y) => y.get('1:'),
        (y) => y.get('::-1'),
        (y) => y.get('::2', null),
        (y) => y.get(1).broadcastTo([3, y.shape[1]]),
        (y) => y.get('0:0'),
        (y) => y.get(':', '0:0'),
      ];
      for (const change of changes) expectArray(change(x).view(to), toDense(change(expected)));
      for (const strided of [x.T, x.get(':', '::2'), x.get(':', '::-1')]) {
        expectCode(() => strided.view(to), 'ERR_ND_LAYOUT');
      }
      expectCode(() => x.get(0, 0).view(to), 'ERR_ND_SHAPE');
    }
  });
});

test('a last axis of size 1 may have any stride', () => {
  const column = nd.array([1, 2, 3, 258], { dtype: 'uint16', shape: [2, 2] }).T.get(':', '1:');
  expect(column.view('uint8').toArray()).toEqual([
    [3, 0],
    [2, 1],
  ]);
});

test('without a dtype it is a new handle on the same elements', () => {
  const x = nd.arange(3);
  expect(x.view()).not.toBe(x);
  x.view().set(0, 7);
  expectValues(x, 'float64', [7, 1, 2]);
});

test('writes go both ways, and the view outlives its base', () => {
  const x = nd.zeros([2], { dtype: 'float32' });
  const bits = x.view('uint32');
  bits.set(0, 0x3f800000);
  x.set(1, -0);
  expectValues(x, 'float32', [1, -0]);
  x.dispose();
  expectValues(bits, 'uint32', [0x3f800000, 0x80000000]);
});

test('a read-only view stays read-only', () => {
  const repeated = nd.ones([2], { dtype: 'float32' }).broadcastTo([3, 2]);
  for (const dtype of ['int32', 'uint8', 'float64']) {
    expectCode(() => repeated.view(dtype).fill(0), 'ERR_ND_READONLY');
  }
});

test('any non-zero byte is true', () => {
  const flags = nd.array([0, 1, 2, 128], { dtype: 'uint8' }).view('bool');
  expectValues(flags, 'bool', [false, true, true, true]);
  expectValues(flags.sum(), 'int64', 3n);
  expectValues(flags.equal(true), 'bool', [false, true, true, true]);
  expectValues(flags.astype('uint8'), 'uint8', [0, 1, 1, 1]);
  expectValues(flags.view('uint8'), 'uint8', [0, 1, 2, 128]);
});

test('bytes that make no whole, aligned elements are refused', () => {
  expectCode(() => bytes([2, 6]).view('float32'), 'ERR_ND_SHAPE');
  const misaligned = [
    bytes([9]).get('1:'),
    bytes([2, 6]).get(':', ':4'),
    nd.asarray(new Uint8Array(9).subarray(1)),
  ];
  for (const x of misaligned) {
    expect(expectCode(() => x.view('float32'), 'ERR_ND_LAYOUT')).toMatch('copy()');
    expect(x.copy().view('float32').nbytes).toBe(x.nbytes);
  }
});

test('a shape in place of the dtype is sent to reshape', () => {
  expect(expectCode(() => callMethod(bytes([4]), 'view', [2, 2]), 'ERR_ND_DTYPE')).toMatch(
    'reshape',
  );
  expectCode(() => callMethod(bytes([4]), 'view', 'float'), 'ERR_ND_DTYPE');
});

test('an out that is the input under another item size gets the same answer', () => {
  const wide = nd.arange(5000, { dtype: 'int32' });
  const narrow = wide.view('int16').get(':5000');
  const expected = narrow.add(1).astype('int32');
  expectArray(narrow.add(1, { out: wide }), toDense(expected));
});

describe('inside compile and offload', () => {
  const floats = (seed) => [
    nd
      .arange(48, { dtype: 'float32' })
      .add(seed + 0.25)
      .reshape([3, 16]),
  ];

  test.each([
    (x) => x.multiply(3).view('int32').add(1),
    (x) => x.multiply(3).view('uint8').sum(),
    (x) => x.astype('int32').add(7).view('uint32').rightShift(1).view('int32').negative(),
    (x) => x.astype('uint8').add(1).view('uint32').add(1),
    (x) => x.astype('uint8').remainder(3).view('bool').add(x),
    (x) => x.greater(5).view('uint8').multiply(3),
    (x) => x.add(1).view('complex64').multiply(2),
    (x) => x.view('complex64').multiply(2).view('float32').add(x),
    // The pairs straddle the temporary's own complex elements.
    (x) => x.view('complex64').add(1).view('float32').get(':', '1:-1').view('complex64').add(1),
    (x) => x.view('complex64').ravel().add(1).view('float32').get('1:-1').view('complex64').sum(),
    (x) => {
      const temporary = x.add(1);
      return [temporary.view('int32').add(1), temporary.add(1), temporary.view('uint64')];
    },
    (x) => {
      const temporary = x.add(1);
      temporary.view('int64').add(1, { out: temporary.view('int64') });
      return temporary.multiply(2);
    },
    (x) => {
      const constant = nd.array([1, 2], { dtype: 'float32' });
      constant.view('uint8').set(0, 1);
      return constant.add(x.get(0, ':2'));
    },
  ])('%s', (body) => expectSameWhenRecorded(body, floats));

  test('an argument may lie at any address', async () => {
    const words = nd.compile((x) => [x.view('uint32'), x.view('uint32').add(1)]);
    for (const start of [0, 1, 4, 7]) {
      const x = bytes([16], start).get(`${start}:${start + 8}`);
      const expected = x.copy().view('uint32');
      expect(words(x)).toEqual([expected, expected.add(1)]);
      expect(await words.async(x)).toEqual([expected, expected.add(1)]);
    }
    expectCode(() => words(bytes([8]))[0].fill(0), 'ERR_ND_READONLY');
  });

  test('a captured typed array keeps its alignment', async () => {
    const x = nd.asarray(Uint8Array.from({ length: 24 }, (_, i) => i).subarray(4)).get('4:12');
    const body = () => x.view('uint32').add(1);
    expect([nd.compile(body)(), await nd.offload(body)]).toEqual([body(), body()]);
  });
});
