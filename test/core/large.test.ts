// Offsets beyond 32 bits. Only a few pages of the buffer are touched, so it costs little memory.

import * as nd from 'stridewise';
import { expectValues } from '../support';

const FAR = 2 ** 31;
const bytes = new Uint8Array(FAR + 8);
const x = nd.asarray(bytes);
const tail = () => [...bytes.subarray(FAR)];

beforeEach(() => {
  bytes.set([1, 2, 3, 4, 5, 6, 7, 8], FAR);
  bytes[0] = 9;
});

test('elements past 2^31 are read and written', () => {
  x.set(FAR + 3, 40);
  expect([x.size, x.item(-1), x.item(FAR), bytes[FAR + 3]]).toEqual([FAR + 8, 8, 1, 40]);
});

test('kernels take a view that starts past 2^31', () => {
  const view = x.get(`${FAR}:`);
  nd.roll(view, 3, { out: view });
  nd.add(view, view, { out: view });
  expect(tail()).toEqual([12, 14, 16, 2, 4, 6, 8, 10]);
});

test('kernels take a stride past 2^31, in either direction', () => {
  const ends = x.get(`::${FAR + 1}`);
  expectValues(ends.astype('float32'), 'float32', [9, 2]);
  expectValues(nd.subtract(ends.get('::-1'), 1), 'uint8', [1, 8]);
  expectValues(nd.tile(ends, 2), 'uint8', [9, 2, 9, 2]);
  nd.roll(ends, 1, { out: ends });
  expect([bytes[0], ...tail()]).toEqual([2, 1, 9, 3, 4, 5, 6, 7, 8]);
});
