import fc from 'fast-check';
import * as nd from 'stridewise';
import {
  DTYPE_PER_SIZE,
  DTYPES,
  expectArray,
  isCOrdered,
  itemSize,
  LAYOUTS,
  place,
  placeOut,
  randomDense,
  type Shape,
  toNd,
  transposed,
  WRITABLE_LAYOUTS,
} from '../../support';
import { anyDense, anyLayout, forAll } from '../../support/arbitraries';

test.each(DTYPES)('copy of %s gives private memory in either order, from any layout', (dtype) => {
  const values = randomDense(dtype, [3, 4, 5]);
  for (const layout of LAYOUTS) {
    const { array } = place(values, layout);
    const copies = [array.copy(), array.copy({ order: 'F' })];
    expect(copies.map((x) => x.strides.join())).toEqual(['20,5,1', '1,3,12']);
    for (const copy of copies) {
      expectArray(copy, values, { context: layout });
      expect([copy.isPrivate, nd.sharesMemory(copy, array)]).toEqual([true, false]);
    }
  }
});

test('copy keeps the bits of NaNs', () => {
  const bits = new Uint32Array([0x7f800001, 0xffc12345, 0x7fc00000, 0x80000000]);
  const copy = nd.frombuffer(bits, { dtype: 'float32', shape: [2, 2] }).T.copy();
  expect([...new Uint32Array(copy.toTypedArray().buffer)]).toEqual(
    [0, 2, 1, 3].map((i) => bits[i]),
  );
});

describe.each(DTYPE_PER_SIZE)('elements of %s', (dtype) => {
  const large = Math.ceil(1.1e6 / itemSize(dtype));

  function expectTranspose(shape: Shape, axes: number[]): void {
    const values = randomDense(dtype, shape);
    const expected = transposed(values, axes);
    const context = `${values} transposed by [${axes}]`;
    expectArray(toNd(values).transpose(axes).copy(), expected, { context });
    const target = placeOut(expected, 'offset');
    target.array.set('...', place(values, 'offset').array.transpose(axes));
    expectArray(target.array, expected, { context });
    target.expectMarginsUnchanged(context);
  }

  test('matrices transpose, with whole and partial tiles', () => {
    const lengths = [1, 2, 3, 4, 5, 8, 15, 16, 17, 33, 64, 131];
    for (const m of lengths) for (const n of lengths) expectTranspose([m, n], [1, 0]);
    expectTranspose([256, 256], [1, 0]);
    expectTranspose([Math.ceil(large / 517), 517], [1, 0]);
  });

  test('images go between HWC and CHW', () => {
    for (const channels of [2, 3, 4, 5]) {
      for (const [h, w] of [
        [1, 7],
        [8, 8],
        [5, 13],
        [37, 131],
      ]) {
        expectTranspose([h, w, channels], [2, 0, 1]);
        expectTranspose([channels, h, w], [1, 2, 0]);
        expectTranspose([h, w, channels], [1, 0, 2]);
        expectTranspose([3, h, w, channels], [0, 3, 1, 2]);
      }
    }
    const h = Math.ceil(large / 3 / 331);
    expectTranspose([h, 331, 3], [2, 0, 1]);
    expectTranspose([3, h, 331], [1, 2, 0]);
  });

  test('every layout copies to every other', () => {
    for (const shape of [[32], [33], [2, 1, 5, 3], [4099], [700, 3], [35, 67], [5, 6, 7, 3]]) {
      const values = randomDense(dtype, shape);
      for (const from of LAYOUTS) {
        const source = place(values, from);
        for (const to of WRITABLE_LAYOUTS) {
          const target = placeOut(values, to);
          const context = `${values} from ${from} to ${to}`;
          target.array.set('...', source.array);
          expectArray(target.array, values, { context });
          target.expectMarginsUnchanged(context);
        }
        source.expectUnchanged();
      }
    }
  });
});

test('any permutation of any layout copies to C order', () => {
  const order = fc.shuffledSubarray([0, 1, 2, 3, 4], { minLength: 5 });
  forAll({ x: anyDense(), layout: anyLayout, order }, ({ x, layout, order }) => {
    const axes = order.filter((axis) => axis < x.shape.length);
    const copy = place(x, layout).array.transpose(axes).copy();
    expectArray(copy, transposed(x, axes));
    expect(isCOrdered(copy)).toBe(true);
  });
});

test('32 axes, none of which merge, reverse', () => {
  const shape = Array.from({ length: 32 }, (_, axis) => (axis % 2 === 0 ? 2 : 1));
  const values = randomDense('int16', shape);
  expectArray(toNd(values).T.copy(), transposed(values, [...shape.keys()].reverse()));
});
