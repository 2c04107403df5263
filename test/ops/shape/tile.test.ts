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
  placeOut,
  randomDense,
  replayFamily,
} from '../../support';
import { anyDense, anyLayout, anyWritableLayout, forAll } from '../../support/arbitraries';

replayFamily('tile');

function tiled(x: Dense, reps: number[]): Dense {
  const rank = Math.max(x.shape.length, reps.length);
  const [lengths, counts] = [x.shape, reps].map((list) => [
    ...new Array<number>(rank - list.length).fill(1),
    ...list,
  ]);
  const shape = lengths.map((n, axis) => n * counts[axis]);
  return byIndex(x.reshape(lengths), shape, (index) => {
    for (let axis = 0; axis < rank; axis++) index[axis] %= lengths[axis];
    return index;
  });
}

function expectTile(x: Dense, reps: number[], layout: Layout = 'C', to: Layout = 'offset'): void {
  const expected = tiled(x, reps);
  const context = `tile ${x} in layout ${layout} by [${reps}]`;
  const { array } = place(x, layout);
  expectArray(nd.tile(array, reps), expected, { context });
  const out = placeOut(expected, to);
  expectArray(call('tile', array, reps, { out: out.array }), expected, { context });
  out.expectMarginsUnchanged(context);
}

describe.each(DTYPE_PER_SIZE)('elements of %s', (dtype) => {
  test('short patterns repeat many times', () => {
    for (const width of [1, 2, 3, 4, 5, 8, 15, 16, 17, 63, 64, 65]) {
      expectTile(randomDense(dtype, [width]), [Math.ceil(4200 / width)]);
      expectTile(randomDense(dtype, [37, width]), [2, 3]);
    }
  });

  test('results above 1 MB', () => {
    const n = Math.ceil(1.1e6 / itemSize(dtype));
    expectTile(randomDense(dtype, [3]), [Math.ceil(n / 3)]);
    expectTile(randomDense(dtype, [Math.ceil(n / 6 / 101), 101]), [3, 2], 'F');
  });
});

test('any repeats of any shape', () => {
  const reps = fc.array(fc.constantFrom(1, 2, 3, 1, 2, 0), { maxLength: 4 });
  const inputs = { x: anyDense(), reps, layout: anyLayout, to: anyWritableLayout };
  forAll(inputs, ({ x, reps, layout, to }) => expectTile(x, reps, layout, to));
});
