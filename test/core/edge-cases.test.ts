import * as nd from 'stridewise';
import { expectCode } from '../support';

test('lists that repeat one row are measured before they are walked', () => {
  const repeat = (value: nd.ArrayLike, length: number) => new Array(length).fill(value);
  expectCode(
    () => nd.array(repeat(repeat(repeat(repeat(0, 1e4), 1e4), 1e4), 2e3)),
    'ERR_ND_TOO_LARGE',
  );
  // Too large for any machine, but not for the buffers of Node 22.
  expect(() => nd.array(repeat(repeat(repeat(repeat(0, 1e4), 1e4), 1e4), 100))).toThrow(
    /could not allocate|largest buffer/,
  );
  expect(nd.array(repeat(repeat([], 3e4), 3e4)).shape).toEqual([3e4, 3e4, 0]);
});

test('astype with copy: false copies only where it must', () => {
  const x = nd.ones([2, 3]);
  const shares = (y: nd.NDArray) => nd.sharesMemory(x, y);
  expect(shares(x.astype('float64'))).toBe(false);
  expect(shares(x.T.astype('float64', { copy: false }))).toBe(true);
  expect(shares(x.astype('float64', { copy: false, order: 'F' }))).toBe(false);
  expect(x.astype('int8', { copy: false }).dtype).toBe('int8');
});

test('asarray copies when asked to, and refuses to when asked not to', () => {
  const values = new Float32Array(4);
  expect(nd.sharesMemory(values, nd.asarray(values, { copy: true }))).toBe(false);
  expect(nd.sharesMemory(values, nd.asarray(values, { copy: false, shape: [2, 2] }))).toBe(true);
  expectCode(() => nd.asarray(values, { copy: false, dtype: 'int8' }), 'ERR_ND_LAYOUT');
  expectCode(() => nd.asarray([1], { copy: false }), 'ERR_ND_LAYOUT');
});

test('built-in objects are not options', () => {
  for (const options of [new Date(), new Map(), Promise.resolve(), /x/]) {
    expectCode(() => nd.roll([1, 2], 1, options as never), 'ERR_ND_ARGUMENT');
  }
});

test('an object that only inherits from NDArray is not an array', () => {
  const fake = Object.create(nd.NDArray.prototype);
  expect(nd.isNDArray(fake)).toBe(false);
  expectCode(() => nd.add(fake, 1), 'ERR_ND_ARGUMENT');
});
