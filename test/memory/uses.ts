// Ways to read or write an array's memory, each of which must refuse one that has lost it.

import * as nd from 'stridewise';

type Matrix = nd.NDArray<'float64'>;

/** Each takes a 4 × 4 matrix, and touches its last element. */
export const USES: Record<string, (x: Matrix) => unknown> = {
  'first operand': (x) => nd.add(x, 1),
  'second operand': (x) => nd.add(nd.ones([4, 4]), x),
  'both operands': (x) => nd.add(x, x),
  'beside a scalar on the left': (x) => nd.maximum(1, x),
  where: (x) => nd.where(true, x, 0),
  out: (x) => nd.add(nd.ones([4, 4]), 1, { out: x }),
  broadcastAlong: (x) => nd.broadcastAlong('add', x, [1, 2, 3, 4], 1),
  roll: (x) => nd.roll(x, 1),
  'roll in place': (x) => nd.roll(x, 1, { axis: 0, out: x }),
  tile: (x) => nd.tile(x, [2, 2]),
  matrixBandPart: (x) => nd.matrixBandPart(x, 0, 0),
  matrixDiag: (x) => nd.matrixDiag(x),
  matrixDiagPart: (x) => nd.matrixDiagPart(x),
  reshape: (x) => nd.reshape(x, [16], { order: 'F' }),
  array: (x) => nd.array(x),
  astype: (x) => x.astype('int8'),
  copy: (x) => x.copy(),
  fill: (x) => x.fill(0),
  get: (x) => x.get(3, 3),
  set: (x) => x.set(3, 3, 5),
  'value of set': (x) => nd.ones([4, 4]).set('...', x),
  item: (x) => x.item(3, 3),
  data: (x) => x.data,
  toArray: (x) => x.toArray(),
  'flat, read': (x) => x.flat[15],
  'flat, written': (x) => Reflect.set(x.flat, 15, 5),
  'flat, iterated': (x) => [...x.flat],
  view: (x) => x.view('uint8'),
  expect: (x) => nd.expect(x),
  assertArrayEqual: (x) => nd.testing.assertArrayEqual(x, x),
  toJSON: (x) => x.toJSON(),
  toTypedArray: (x) => x.toTypedArray(),
};
