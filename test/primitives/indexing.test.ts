// Audits of the indexing ops that change an array, which have no cases in the fixtures.

import './from-source';
import * as nd from 'stridewise';
import { viewOf } from '../../lib/core/ndarray';
import { takeSlices } from '../../lib/primitives/indexing/gather';
import { PUT_MASK } from '../../lib/primitives/indexing/put-mask';
import { expectCode } from '../support';
import { audit, audited } from './auditor';

const matrix = () => nd.arange(6).reshape([2, 3]);
const flags = () => matrix().remainder(2).equal(1);

type Change = (x: nd.NDArray, mask: nd.NDArray) => unknown;

const CHANGES: [primitive: string, change: Change, expected: number[]][] = [
  ['setElement', (x) => x.set(1, -1, 9), [0, 1, 2, 3, 4, 9]],
  ['setElement', (x) => Reflect.set(x.flat, 4, 9), [0, 1, 2, 3, 9, 5]],
  ['getElement', (x) => x.set(0, 0, x.get(1, 1)), [4, 1, 2, 3, 4, 5]],
  ['basicIndex', (x) => x.set(':, ::2', [[7], [8]]), [7, 1, 7, 8, 4, 8]],
  ['scatter', (x) => x.set([1], [[[7, 8, 9]]]), [0, 1, 2, 7, 8, 9]],
  ['scatter', (x) => x.set([0, 1], [2, 0], [7, 8]), [0, 1, 7, 8, 4, 5]],
  ['scatter', (x) => x.set([true, false], [2, 0], 9), [9, 1, 9, 3, 4, 5]],
  ['scatter', (x) => nd.putAlongAxis(x, [1, -2], [7, 8], null), [0, 7, 2, 3, 8, 5]],
  ['scatter', (x) => x.scatter([1, 1], 2, { op: 'add', out: x }), [0, 1, 2, 7, 8, 9]],
  ['scatterInLanes', (x) => nd.putAlongAxis(x, [[2], [0]], 9, 1), [0, 1, 9, 9, 4, 5]],
  ['putMask', (x, mask) => x.set(mask, 9), [0, 9, 2, 9, 4, 9]],
  ['putMask', (x, mask) => x.set(mask, [7, 8, 9]), [0, 7, 2, 8, 4, 9]],
  ['putMask', (x) => x.set([false, true], [7, 8, 9]), [0, 1, 2, 7, 8, 9]],
  ['putMask', (x) => x.set(':', [true, false, true], [[7], [8]]), [7, 1, 7, 8, 4, 8]],
];

describe.each(['C', 'F'] as const)('in %s order', (order) => {
  test.each(CHANGES)('%s: %s', (primitive, change, expected) => {
    const [x, mask] = [matrix().copy({ order }), flags()];
    audited.clear();
    audit([x, mask], () => void change(x, mask));
    expect([...audited]).toContain(primitive);
    expect(x.ravel().toArray()).toEqual(expected);
  });
});

test('an update without out leaves its input as it was', () => {
  const x = matrix();
  const inputs = [x, flags(), nd.array(9)].map(viewOf);
  const changed = PUT_MASK(inputs, { axis: 0, place: 0 });
  expect(changed.storage.read(8, changed.dtype)).toBe(9);
  expect(x.toArray()).toEqual(matrix().toArray());
});

test('a gather leaves out as it was if a later index is bad', () => {
  const out = nd.zeros(2);
  const [x, indices] = [nd.array([5, 6]), nd.array([1n, 2n])].map(viewOf);
  expectCode(() => takeSlices(x, indices, 0, {}, viewOf(out)), 'ERR_ND_INDEX');
  expect(out.toArray()).toEqual([0, 0]);
});
