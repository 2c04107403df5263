import './from-source';
import * as nd from 'stridewise';
import { viewOf } from '../../lib/core/ndarray';
import { takeSlices } from '../../lib/primitives/indexing/gather';
import { PUT_MASK } from '../../lib/primitives/indexing/put-mask';
import { expectCode } from '../support';

const matrix = () => nd.arange(6).reshape([2, 3]);
const flags = () => matrix().remainder(2).equal(1);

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
