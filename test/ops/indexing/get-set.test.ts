// `get` and `set` with index arrays and masks.

import * as nd from 'stridewise';
import {
  callMethod,
  cycle,
  Dense,
  DTYPE_PER_SIZE,
  expectArray,
  expectCode,
  expectValues,
  gather,
  LAYOUTS,
  place,
  randomDense,
  randomInts,
  replayFamily,
  show,
  toDense,
  toNd,
  WRITABLE_LAYOUTS,
} from '../../support';

interface Tables {
  writes: { x: Dense; index: unknown[]; value: Dense; expected: Dense }[];
  faults: unknown[][];
}

const { writes, faults } = replayFamily<Tables>('array_index').tables;

function placeAll(args: unknown[], turn: number): unknown[] {
  return args.map((arg, i) =>
    arg instanceof Dense ? place(arg, cycle(LAYOUTS, turn + i)).array : arg,
  );
}

test.each(WRITABLE_LAYOUTS)('set agrees with NumPy in layout %s', (layout) => {
  for (const [turn, { x, index, value, expected }] of writes.entries()) {
    const target = place(x, layout);
    const context = `${x}.set(${index.map((each) => `${each}`).join(', ')}, ${value})`;
    const args = placeAll([...index, value], turn + layout.length);
    expect(callMethod(target.array, 'set', ...args)).toBe(target.array);
    expectArray(target.array, expected, { context });
    target.expectMarginsUnchanged(context);
  }
});

test('a bad index or value changes nothing', () => {
  const target = place(randomDense('int16', [2, 3]), 'padded');
  const x = target.array;
  for (const index of faults) {
    expectCode(() => callMethod(x, 'set', ...placeAll(index, 0), 1), 'ERR_ND_INDEX', show(index));
  }
  const mask = nd.ones([2, 3], { dtype: 'bool' });
  expectCode(() => x.set([0, 1], [1, 2]), 'ERR_ND_SHAPE');
  expectCode(() => x.set(mask, [1, 2]), 'ERR_ND_SHAPE');
  expectCode(() => x.set(mask, [[1], [2]]), 'ERR_ND_SHAPE');
  expectCode(() => x.set(mask, 2 ** 20), 'ERR_ND_VALUE');
  expectCode(() => x.broadcastTo([2, 3]).set(mask, 0), 'ERR_ND_READONLY');
  target.expectUnchanged();
});

test('the message names the first bad index and its axis, on any thread', () => {
  const indices = nd.zeros(1e6, { dtype: 'int64' }).set([999_999, 400_000], [7, -9]);
  for (const given of [indices, indices.astype('float32')]) {
    expect(expectCode(() => nd.zeros([2, 1, 3]).get(0, null, '...', given), 'ERR_ND_INDEX')).toBe(
      'get: index -9 is out of range for axis 2 of size 3',
    );
  }
});

test('the array may be its own index or value', () => {
  const x = nd.array([2n, 0n, 1n]);
  expectValues(x.set(x, x), 'int64', [0n, 1n, 2n]);
  expectValues(x.set([1, 2, 0], x), 'int64', [2n, 0n, 1n]);
  const flags = nd.array([true, false, false, true, true]);
  expectValues(flags.set(flags.flip(), false), 'bool', [false, false, false, true, false]);
});

test('a value of another dtype is cast', () => {
  for (const buffer of [new ArrayBuffer(3), new SharedArrayBuffer(3)]) {
    const x = nd.asarray(new Uint8Array(buffer));
    x.set([true, false, true], nd.array(300.5)).set([1], nd.array([2.5]));
    expectValues(x, 'uint8', [255, 2, 255]);
  }
});

test('indices in a long broadcast view are not expanded', () => {
  const indices = nd.broadcastTo([1], [2 ** 51]);
  expect(nd.zeros([2, 0]).get(indices).shape).toEqual([2 ** 51, 0]);
  expectCode(() => nd.zeros(2).get(indices), 'ERR_ND_TOO_LARGE');
});

describe.each(DTYPE_PER_SIZE)('a mask over %s', (dtype) => {
  /** True bytes take every non-zero value. */
  function expectMasked(size: number, percent: number): void {
    const flags = new Dense('bool', [size]);
    const kept: number[] = [];
    randomInts(size, 100, size).forEach((draw, i) => {
      if (draw < percent) flags.bytes[i] = 1 + (kept.push(i) % 255);
    });
    const x = randomDense(dtype, [size]);
    const context = `${percent}% of ${x}`;
    const expected = gather(x, Int32Array.from(kept), [kept.length]);
    expectArray(toNd(x).get(toNd(flags)), expected, { context });
    if (dtype !== 'int64') return;
    const positions = new Uint8Array(BigInt64Array.from(kept, BigInt).buffer);
    expectArray(nd.flatnonzero(toNd(flags)), new Dense(dtype, [kept.length], positions), {
      context,
    });
  }

  test('of every density, around each vector, block and chunk', () => {
    for (const size of [1, 15, 16, 17, 63, 64, 65, 127, 128, 129, 1000, 16_383, 16_384, 16_385]) {
      for (const percent of [0, 1, 50, 100]) expectMasked(size, percent);
    }
  });

  test('long enough for threads', () => {
    expectMasked(dtype === 'uint8' ? 2_000_003 : 700_001, dtype === 'float32' ? 50 : 5);
  });
});

test.each(DTYPE_PER_SIZE)('one element of %s is read bit for bit, and written alone', (dtype) => {
  const dense = new Dense(dtype, [2, 3]);
  dense.bytes.set(randomInts(dense.bytes.length, 256, 1));
  // For the floats, a signalling NaN.
  dense.bytes.fill(0xff, dense.bytes.length - 1).fill(0xb1, dense.bytes.length - 2, -1);
  for (const layout of WRITABLE_LAYOUTS) {
    const target = place(dense, layout);
    const x = target.array;
    const element = x.get(-1, 2);
    expectCode(() => x.get(0, 3), 'ERR_ND_INDEX');
    expectCode(() => x.set(-3, 0, 1), 'ERR_ND_INDEX');
    target.expectUnchanged();
    const wanted = toNd(dense).set('1:, 2:', 7);
    expectArray(x.set(1, -1, 7), toDense(wanted));
    target.expectMarginsUnchanged();
    expect(toDense(element).bytes).toEqual(gather(dense, Int32Array.of(5), []).bytes);
  }
});

test('an element that does not fit is refused, and a job keeps the one it was given', async () => {
  const x = nd.array([1, 2], { dtype: 'uint8' });
  expectCode(() => x.set(0, 256), 'ERR_ND_VALUE');
  const sum = nd.offload(() => x.sum());
  x.set(1, 9n);
  expect([(await sum).item(), x.toArray()]).toEqual([3n, [1, 9]]);
});

test.each([5, Int8Array.of(-3), Uint8Array.of(5)])('a mask stores %p in a bool as 1', (value) => {
  const x = nd.zeros(3, { dtype: 'bool' });
  const mask = nd.array([true, false, true]);
  x.set(mask, typeof value === 'number' ? nd.array(value, { dtype: 'uint8' }) : value);
  expect([...x.data]).toEqual([1, 0, 1]);
});

describe("a mask's axis of size 0", () => {
  const mask = (shape) => nd.zeros(shape, { dtype: 'bool' });

  test.each([
    [[3], [mask([0])], [0]],
    [[3, 4], [mask([0])], [0, 4]],
    [
      [3, 4],
      [':', mask([0])],
      [3, 0],
    ],
    [[3, 4], [mask([0, 4])], [0]],
    [[3, 4], [mask([3, 0])], [0]],
    [[3, 4, 2], [mask([0, 0])], [0, 2]],
    [[3, 4], [mask([0]), [1]], [0]],
  ])('matches any size of %p, and selects nothing', (shape, index, expected) => {
    const x = nd.ones(shape);
    expect(x.get(...index).shape).toEqual(expected);
    x.set(...index, 5).set(...index, nd.zeros(expected));
    expectCode(() => x.set(...index, nd.zeros([7])), 'ERR_ND_SHAPE');
    expect(x).toEqual(nd.ones(shape));
  });

  test('does not excuse its other axes, or its rank', () => {
    for (const shape of [
      [0, 5],
      [2, 0],
      [0, 0, 0],
    ]) {
      expectCode(() => nd.ones([3, 4]).get(mask(shape)), 'ERR_ND_INDEX');
    }
  });
});
