// Audits of the creation and shape ops that have no cases in the fixtures.

import './from-source';
import * as nd from 'stridewise';
import { audit, audited } from './auditor';

type Use = (x: nd.NDArray) => nd.NDArray;

const bytes = Uint8Array.of(9, 9, 1, 0, 2, 0);
const unaligned = Uint8Array.of(9, 1, 0, 2, 0);

const USES: [primitive: string, use: Use, expected: number[]][] = [
  ['reinterpret', (x) => x.view('int8'), [1, 2, 3, -1]],
  ['reinterpret', (x) => x.view('uint16'), [0x0201, 0xff03]],
  ['reinterpret', () => nd.frombuffer(bytes.subarray(2), { dtype: 'uint16' }), [1, 2]],
  ['cast', () => nd.frombuffer(unaligned.subarray(1), { dtype: 'uint16' }), [1, 2]],
  ['blank', (x) => nd.applyAlongAxis((lane) => lane.flip(), 0, x), [3, 255, 1, 2]],
  ['sumRepeats', (x) => x.repeat(x.get(0), { axis: 1 }), [1, 2, 2, 3, 255, 255]],
];

test.each(USES)('%s: %s', (primitive, use, expected) => {
  const x = nd.array([1, 2, 3, 255], { dtype: 'uint8', shape: [2, 2] });
  audited.clear();
  const result = audit(x, () => use(x));
  expect([...audited]).toContain(primitive);
  expect(result.ravel().toArray()).toEqual(expected);
});
