// Reading an array's elements from JavaScript.

import * as nd from 'stridewise';
import {
  callMethod,
  Dense,
  DTYPES,
  elements,
  expectArray,
  expectCode,
  LAYOUTS,
  place,
  randomDense,
  toNd,
  typedArrayName,
} from '../support';

describe.each(DTYPES)('%s', (dtype) => {
  const values = randomDense(dtype, [2, 3]);
  const flat = elements(values);
  const nested = [flat.slice(0, 3), flat.slice(3)];

  test('item, toArray and iteration agree in every layout', () => {
    for (const layout of LAYOUTS) {
      const x = place(values, layout).array;
      expect([x.dtype, x.shape, x.ndim, x.size]).toEqual([dtype, [2, 3], 2, 6]);
      expect(x.toArray()).toEqual(nested);
      expect([...x].map((row) => row.toArray())).toEqual(nested);
      expect(flat.map((_, i) => x.item(Math.floor(i / 3), i % 3))).toEqual(flat);
      expect([x.item(-1, -3), x.get(1, 1).item()]).toEqual([flat[3], flat[4]]);
    }
  });

  test('toTypedArray is a fresh copy, and data shares memory', () => {
    const x = toNd(values).copy();
    const copy = x.toTypedArray();
    expect([copy, x.data].map((typed) => typed.constructor.name)).toEqual(
      new Array(2).fill(typedArrayName(dtype)),
    );
    const { buffer, byteOffset, byteLength } = x.data;
    new Uint8Array(buffer, byteOffset, byteLength).fill(0);
    expectArray(x, new Dense(dtype, [2, 3]));
    expect(copy).toEqual(values.lanes);
  });
});

test('rank 0 and empty arrays nest as far as their shape goes', () => {
  const scalar = nd.array(2.5);
  expect([scalar.shape, scalar.strides, scalar.ndim, scalar.size]).toEqual([[], [], 0, 1]);
  expect(scalar.toArray()).toBe(2.5);
  expect(nd.zeros([2, 0, 3]).toArray()).toEqual([[], []]);
  expect([...nd.zeros([0, 3])]).toEqual([]);
  expect(nd.zeros([0, 3]).data).toHaveLength(0);
});

test('rank 32 goes to nested arrays and back', () => {
  const x = nd.arange(4).reshape([2, ...new Array(30).fill(1), 2]);
  const back = callMethod(nd, 'array', x.toArray());
  expect(back.shape).toEqual(x.shape);
  expect(back.item(1, ...new Array(30).fill(0), 0)).toBe(2);
});

test('any non-zero bool byte reads as true', () => {
  const x = nd.frombuffer(new Uint8Array([0, 2, 255]), { dtype: 'bool' });
  expect([x.toArray(), x.item(1), x.get(2).toNumber()]).toEqual([[false, true, true], true, 1]);
});

test('an index that names no single element is refused', () => {
  const x = nd.zeros([2, 3]);
  for (const index of [
    [2, 0],
    [0, -4],
    [0, 0, 0],
  ]) {
    expectCode(() => x.item(...index), 'ERR_ND_INDEX', `item(${index})`);
  }
  expectCode(() => x.item(0, 0.5), 'ERR_ND_ARGUMENT');
  expectCode(() => x.get(0.5), 'ERR_ND_ARGUMENT');
  expectCode(() => x.item(), 'ERR_ND_SHAPE');
});

test('toJSON writes 64-bit integers as numbers only where they are safe', () => {
  const x = nd.array([1n, 2n ** 53n - 1n, 2n ** 53n, -(2n ** 63n)]);
  expect(x.toJSON()).toEqual([1, 2 ** 53 - 1, '9007199254740992', '-9223372036854775808']);
  const others = [nd.array([[true]]), nd.array([{ re: 1, im: -2 }]), nd.array(3n)];
  expect(JSON.stringify(others)).toBe('[[[true]],[{"re":1,"im":-2}],3]');
});

test('one element converts to a number, unless digits would be lost', () => {
  expect([nd.array([[2.5]]).toNumber(), nd.array(-7n).toNumber()]).toEqual([2.5, -7]);
  expect(Number(nd.array([0.25], { dtype: 'float16' }))).toBe(0.25);
  expectCode(() => nd.array(2n ** 53n + 1n).toNumber(), 'ERR_ND_VALUE');
  expectCode(() => nd.zeros([2]).toNumber(), 'ERR_ND_SHAPE');
  expectCode(() => Number(nd.zeros([2])), 'ERR_ND_SHAPE');
  expectCode(() => Number(nd.zeros([0])), 'ERR_ND_SHAPE');
});

describe('data', () => {
  test('covers exactly a contiguous view, and stays shared with its base', () => {
    const x = nd.arange(6).reshape([3, 2]);
    const row = x.get(1).data;
    expect([...row]).toEqual([2, 3]);
    row[0] = 20;
    x.set(1, 1, 30);
    expect([x.item(1, 0), row[1], x.isPrivate]).toEqual([20, 30, false]);
  });

  test('needs C order, in which axes of length 1 do not count', () => {
    const x = nd.arange(6).reshape([3, 2]);
    for (const view of [x.T, x.get('::-1'), x.get(':', 0), x.get(0).broadcastTo([2, 2])]) {
      expectCode(() => view.data, 'ERR_ND_LAYOUT');
    }
    expect([...x.get('2:').T.data]).toEqual([4, 5]);
  });
});

test('changing the list that shape returned does not change the array', () => {
  const x = nd.arange(6).reshape([2, 3]);
  Reflect.set(x.shape, 0, 1000);
  Reflect.set(x.strides, 0, 1000);
  expect(JSON.stringify(x.add(0))).toBe('[[0,1,2],[3,4,5]]');
});

test('isNDArray knows arrays from look-alikes', () => {
  const others = [null, undefined, 1, [1], new Float32Array(1), { shape: [1], dtype: 'int8' }];
  expect(nd.isNDArray(nd.zeros([1]))).toBe(true);
  expect(others.filter((value) => nd.isNDArray(value))).toEqual([]);
});
