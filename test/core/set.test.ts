// Writing to an array: `set` and `fill`.

import * as nd from 'stridewise';
import {
  byIndex,
  callMethod,
  DTYPE_PER_SIZE,
  DTYPES,
  type DType,
  elements,
  expectArray,
  expectCode,
  expectValues,
  itemSize,
  type Layout,
  place,
  placeOut,
  randomDense,
  type Shape,
  WRITABLE_LAYOUTS,
} from '../support';

function expectFill(dtype: DType, shape: Shape, layout: Layout): void {
  const value = randomDense(dtype, [], 3);
  const expected = byIndex(value, shape, (index) => index);
  const target = placeOut(expected, layout);
  const context = `fill ${expected} in layout ${layout}`;
  expect(callMethod(target.array, 'fill', elements(value)[0])).toBe(target.array);
  expectArray(target.array, expected, { context });
  target.expectMarginsUnchanged(context);
}

test.each(DTYPES)('set and fill write elements of %s in every layout', (dtype) => {
  const values = randomDense(dtype, [2, 3]);
  for (const layout of WRITABLE_LAYOUTS) {
    const target = placeOut(values, layout);
    for (const [i, element] of elements(values).entries()) {
      callMethod(target.array, 'set', Math.floor(i / 3), (i % 3) - 3, element);
    }
    expectArray(target.array, values, { context: layout });
    target.expectMarginsUnchanged(layout);
    for (const shape of [[], [0], [2, 3]]) expectFill(dtype, shape, layout);
  }
});

test.each(DTYPE_PER_SIZE)('fill of %s stops at the end, at any size', (dtype) => {
  for (const bytes of [16, 32, 64, 256, 4096]) {
    for (const extra of [-1, 0, 1]) expectFill(dtype, [bytes / itemSize(dtype) + extra], 'offset');
  }
  expectFill(dtype, [Math.ceil(1.1e6 / itemSize(dtype))], 'offset');
  expectFill(dtype, [700, 3], 'padded');
});

test('set broadcasts its value over the indexed part', () => {
  const x = nd.zeros([3, 4], { dtype: 'int32' });
  x.set('1:3', 0, 7);
  x.set(0, [1, 2, 3, 4]);
  x.set('1:, ::-2', nd.array([[8], [9]]));
  x.set('...', null, 2, new Uint8Array([5]));
  expect(JSON.stringify(x)).toBe('[[1,2,5,4],[7,8,5,8],[7,9,5,9]]');
});

test('set drops leading axes of length 1 from its value', () => {
  const x = nd.zeros([2]);
  x.set(':', [[[1, 2]]]);
  expectValues(x, 'float64', [1, 2]);
});

test('fractions truncate and saturate in an integer array', () => {
  const x = nd.ones([5], { dtype: 'uint8' });
  for (const [i, value] of [2.9, -3.5, 300.5, Number.NaN, Number.POSITIVE_INFINITY].entries()) {
    x.set(i, value);
  }
  expectValues(x, 'uint8', [2, 0, 255, 0, 255]);
  expectValues(x.get(':1').fill(1000.5), 'uint8', [255]);
});

test('fill keeps the sign of zero', () => {
  expectValues(nd.ones([2], { dtype: 'float32' }).fill(-0), 'float32', [-0, -0]);
});

test.each<[string, unknown[], `ERR_ND_${string}`]>([
  ['set', [0, 0, 256], 'ERR_ND_VALUE'],
  ['set', [':', -1n], 'ERR_ND_VALUE'],
  ['set', [0, [1, 2, 300]], 'ERR_ND_VALUE'],
  ['fill', [-1], 'ERR_ND_VALUE'],
  ['set', [2, 0, 1], 'ERR_ND_INDEX'],
  ['set', [0, 0, 0, 1], 'ERR_ND_INDEX'],
  ['set', [0, [1, 2]], 'ERR_ND_SHAPE'],
  [
    'set',
    [
      0,
      [
        [1, 2, 3],
        [4, 5, 6],
      ],
    ],
    'ERR_ND_SHAPE',
  ],
  ['set', [':', [[1, 2, 3], [4]]], 'ERR_ND_SHAPE'],
  ['set', [], 'ERR_ND_ARGUMENT'],
  ['fill', [], 'ERR_ND_ARGUMENT'],
  ['fill', ['1'], 'ERR_ND_ARGUMENT'],
])('%s with %p throws %s and changes nothing', (method, args, code) => {
  const target = place(randomDense('uint8', [2, 3]), 'padded');
  expectCode(() => callMethod(target.array, method, ...args), code);
  target.expectUnchanged();
});
