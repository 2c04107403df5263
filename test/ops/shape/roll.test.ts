import fc from 'fast-check';
import * as nd from 'stridewise';
import {
  byIndex,
  call,
  type Dense,
  DTYPE_PER_SIZE,
  expectArray,
  itemSize,
  type Layout,
  place,
  randomDense,
  replayFamily,
  sizeOf,
  WRITABLE_LAYOUTS,
} from '../../support';
import { anyDense, anyWritableLayout, forAll } from '../../support/arbitraries';

replayFamily('roll');

/** Flat without `axes`. */
function rolled(x: Dense, shifts: number[], axes?: number[]): Dense {
  if (!axes) return rolled(x.reshape([sizeOf(x.shape)]), shifts, [0]).reshape(x.shape);
  return byIndex(x, x.shape, (index) => {
    for (let i = 0; i < axes.length; i++) {
      const n = x.shape[axes[i]];
      index[axes[i]] = (((index[axes[i]] - shifts[i]) % n) + n) % n;
    }
    return index;
  });
}

/** Rolls to a new array, then in place. */
function expectRoll(x: Dense, layouts: readonly Layout[], shifts: number[], axis?: number[]): void {
  const expected = rolled(x, shifts, axis);
  const options = axis ? { axis } : {};
  for (const layout of layouts) {
    const context = `roll ${x} in layout ${layout} by [${shifts}] on [${axis ?? 'flat'}]`;
    const placed = place(x, layout);
    expectArray(nd.roll(placed.array, shifts, options), expected, { context });
    placed.expectUnchanged(context);
    const result = call('roll', placed.array, shifts, { ...options, out: placed.array });
    if (result !== placed.array) throw new Error(`${context}: did not return out`);
    expectArray(result, expected, { context: `${context}, in place` });
    placed.expectMarginsUnchanged(context);
  }
}

describe.each(DTYPE_PER_SIZE)('elements of %s', (dtype) => {
  test('every length and shift up to 12', () => {
    for (let n = 0; n <= 12; n++) {
      const x = randomDense(dtype, [n]);
      for (let shift = -12; shift <= 12; shift++) expectRoll(x, ['offset', 'stepped'], [shift]);
    }
  });

  test('short rows of many widths', () => {
    for (const width of [2, 3, 4, 5, 6, 7, 8, 9, 12, 15, 16, 17, 31, 32, 33, 63, 64, 65, 129]) {
      const x = randomDense(dtype, [Math.ceil(2100 / width), width]);
      for (const shift of new Set([1, width >> 1, width - 1])) {
        expectRoll(x, ['offset', 'padded'], [shift], [1]);
      }
      expectRoll(x, ['offset', 'F'], [5], [0]);
      expectRoll(x, ['offset'], [-3, 1], [0, 1]);
    }
  });

  test('every layout, flat and on each axis', () => {
    const x = randomDense(dtype, [12, 35, 9]);
    for (const shift of [1, 630, -1001]) expectRoll(x, WRITABLE_LAYOUTS, [shift]);
    for (const axis of [0, 1, 2]) expectRoll(x, WRITABLE_LAYOUTS, [3], [axis]);
    expectRoll(x, WRITABLE_LAYOUTS, [8, -14, 4], [0, 1, 2]);
  });
});

// In place, a large roll cannot set the wrapped part aside, and goes by threads.
describe.each(['uint8', 'float32', 'complex128'] as const)('above 1 MB of %s', (dtype) => {
  const n = 6 * Math.ceil(1.1e6 / 6 / itemSize(dtype));

  test('flat, by a little, by half and by a shift that shares no factor with the size', () => {
    const x = randomDense(dtype, [n]);
    for (const shift of [-3, n / 2, n / 3 + 1]) expectRoll(x, ['offset'], [shift]);
    expectRoll(x.reshape([6, n / 6]), ['F', 'padded'], [n / 3 + 1]);
  });

  if (dtype === 'uint8') return;

  test('long rows, short rows and an image', () => {
    const x = randomDense(dtype, [n]);
    expectRoll(x.reshape([3, n / 3]), ['C', 'F'], [1], [0]);
    expectRoll(x.reshape([2, n / 2]), ['C', 'reversed'], [n / 6 + 1], [1]);
    expectRoll(x.reshape([n / 3, 3]), ['C', 'F'], [1], [1]);
    const image = randomDense(dtype, [Math.ceil(n / 999), 333, 3]);
    expectRoll(image, ['C', 'stepped'], [37, -100], [0, 1]);
  });
});

test('any shifts on any axes, repeats included', () => {
  const moves = fc.array(fc.tuple(fc.integer({ min: -20, max: 20 }), fc.nat()), { maxLength: 5 });
  forAll({ x: anyDense(1), layout: anyWritableLayout, moves }, ({ x, layout, moves }) => {
    const shifts = moves.map(([shift]) => shift);
    const axes = moves.map(([, axis]) => axis % x.shape.length);
    expectRoll(x, [layout], shifts, axes);
    expectRoll(x, [layout], [shifts[0] ?? 0]);
  });
});

test('faults that other libraries shipped', () => {
  const v = [10, 20, 30, 40, 50];
  const a = nd.arange(6).reshape([2, 3]);
  expect(nd.roll(v, 3).toArray()).toEqual([30, 40, 50, 10, 20]);
  expect(nd.roll(v, -7).toArray()).toEqual([30, 40, 50, 10, 20]);
  expect(JSON.stringify(a.roll([1, -4], { axis: [0, -1] }))).toBe('[[4,5,3],[1,2,0]]');
  expect(JSON.stringify(a.roll([1, 1], { axis: [1, 1] }))).toBe('[[1,2,0],[4,5,3]]');
  expect(nd.zeros([2, 0]).roll(1, { axis: 1 }).shape).toEqual([2, 0]);
});
