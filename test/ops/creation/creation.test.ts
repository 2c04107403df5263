import { runInNewContext } from 'node:vm';
import * as nd from 'stridewise';
import {
  call,
  Dense,
  DTYPES,
  expectArray,
  expectCode,
  expectValues,
  place,
  randomDense,
  replayFamily,
} from '../../support';

replayFamily('creation');

describe('asarray', () => {
  test.each([
    ['int8', new Int8Array(4)],
    ['int16', new Int16Array(4)],
    ['int32', new Int32Array(4)],
    ['int64', new BigInt64Array(4)],
    ['uint8', new Uint8Array(4)],
    ['uint8', new Uint8ClampedArray(4)],
    ['uint8', Buffer.from([0, 0, 0, 0])],
    ['uint16', new Uint16Array(4)],
    ['uint32', new Uint32Array(4)],
    ['uint64', new BigUint64Array(4)],
    ['float32', new Float32Array(4)],
    ['float32', new Float32Array(new SharedArrayBuffer(16))],
    ['float32', runInNewContext('new Float32Array(4)') as Float32Array],
    ['float64', new Float64Array(9).subarray(3, 7)],
  ])('shares the memory of a typed array of %s (%#)', (dtype, typed) => {
    const x = call('asarray', typed, { shape: [2, 2] });
    const copy = call('array', typed);
    x.set(1, 0, 7);
    expect([x.dtype, copy.dtype]).toEqual([dtype, dtype]);
    expect([...typed].map(Number)).toEqual([0, 0, 7, 0]);
    expect([...copy.toTypedArray()].map(Number)).toEqual([0, 0, 0, 0]);
    expect([x.isPrivate, copy.isPrivate]).toEqual([false, true]);
  });

  test('converts to another dtype, and so copies', () => {
    const typed = new Uint8Array([1, 200]);
    const x = nd.asarray(typed, { dtype: 'float32' });
    typed[0] = 9;
    expectValues(x, 'float32', [1, 200]);
  });

  test('gives a new handle on the memory of an NDArray', () => {
    const x = nd.arange(6).reshape([2, 3]).T;
    const same = nd.asarray(x);
    expect(same).not.toBe(x);
    expect(nd.sharesMemory(same, x)).toBe(true);
    expect(same.toArray()).toEqual(x.toArray());
  });

  test('refuses a shape of another size', () => {
    expectCode(() => nd.asarray(new Float32Array(6), { shape: [2, 4] }), 'ERR_ND_SHAPE');
    expectCode(() => nd.asarray(new Float32Array(6), { shape: [2, 2] }), 'ERR_ND_SHAPE');
  });
});

describe('frombuffer', () => {
  test.each(DTYPES)('reads %s at any byte offset', (dtype) => {
    const values = randomDense(dtype, [5]);
    for (const offset of [0, 1, 2, 4, 8, 16]) {
      const bytes = new Uint8Array(offset + values.bytes.length + 3).subarray(offset, -3);
      bytes.set(values.bytes);
      expectArray(nd.frombuffer(bytes, { dtype }), values, { context: `offset ${offset}` });
    }
  });

  test('shares aligned bytes, however they are given', () => {
    const { buffer } = new Float32Array([1, 2]);
    const sources = [buffer, new DataView(buffer), Buffer.from(buffer), new Int16Array(buffer)];
    const arrays = sources.map((source) => call('frombuffer', source, { dtype: 'float32' }));
    new Float32Array(buffer)[1] = 5;
    for (const x of arrays) expectValues(x, 'float32', [1, 5]);
  });

  test('refuses bytes that do not make whole elements or fill the shape', () => {
    const bytes = new Uint8Array(6);
    expectCode(() => nd.frombuffer(bytes, { dtype: 'float32' }), 'ERR_ND_SHAPE');
    expectCode(() => nd.frombuffer(bytes, { dtype: 'int16', shape: [4] }), 'ERR_ND_SHAPE');
  });
});

describe.each(['zeros', 'ones', 'empty', 'full'])('%s', (name) => {
  const args = name === 'full' ? [7] : [];

  test('lays out memory in the order asked for', () => {
    const like = place(new Dense('int8', [2, 3, 4]), 'F').array;
    expect(call(name, [2, 3, 4], ...args).strides).toEqual([12, 4, 1]);
    expect(call(name, [2, 3, 4], ...args, { order: 'F' }).strides).toEqual([1, 2, 6]);
    expect(call(`${name}Like`, like, ...args).strides).toEqual([12, 4, 1]);
    expect(call(`${name}Like`, like, ...args, { order: 'F' }).strides).toEqual([1, 2, 6]);
  });

  test('takes its dtype and shape from the arguments', () => {
    const x = call(name, [2, 0], ...args);
    const like = call(`${name}Like`, nd.zeros([3, 2], { dtype: 'bfloat16' }), ...args);
    expect([x.dtype, x.shape, like.dtype, like.shape]).toEqual([
      'float64',
      [2, 0],
      'bfloat16',
      [3, 2],
    ]);
  });

  test('does not keep the list that gave its shape', () => {
    const shape = [2, 3];
    const x = call(name, shape, ...args);
    shape[0] = 1000;
    expect(x.shape).toEqual([2, 3]);
  });
});

test('array keeps the values whatever the order', () => {
  const x = nd.array([1, 2, 3, 4, 5, 6], { shape: [2, 3], order: 'F' });
  expect(x.strides).toEqual([1, 2]);
  expect(JSON.stringify(x)).toBe('[[1,2,3],[4,5,6]]');
});

test.each([7, 4099, 300_001])('%i elements are filled and counted to the last', (n) => {
  const expectFloats = (x: nd.NDArray, value: (i: number) => number) => {
    const expected = new Float64Array(n).map((_, i) => value(i));
    expectArray(x, new Dense('float64', [n], new Uint8Array(expected.buffer)));
  };
  const ones = nd.ones([n]);
  expectFloats(ones, () => 1);
  ones.dispose();
  expectFloats(nd.zeros([n]), () => 0);
  expectFloats(nd.full([n], -2.5), () => -2.5);
  expectFloats(nd.arange(5, 5 + 2 * n, 2), (i) => 5 + 2 * i);
  expectFloats(nd.linspace(0, (n - 1) / 4, n), (i) => i / 4);
});

test('linspace spreads values whose step underflows', () => {
  const tiny = Number.MIN_VALUE;
  expect(nd.linspace(0, 2 * tiny, 8).toArray()).toEqual(
    [0, 0, 1, 1, 1, 1, 2, 2].map((n) => n * tiny),
  );
  const [start, stop] = [0, [2 ** -17, 1]].map((end) => nd.array(end, { dtype: 'float16' }));
  const quarters = [0, 0.25, 0.5, 0.75, 1].map((part) => [part * 2 ** -17, part]);
  expect(nd.linspace(start, stop, 1025).get('::256').toArray()).toEqual(quarters);
  // More intervals than float16 can count.
  expect(nd.linspace(start, stop, 80_001).get('::20000').toArray()).toEqual(quarters);
});
