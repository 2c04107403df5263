// What cannot be recorded throws ERR_ND_TRACE, and says what to do instead.

import { inspect } from 'node:util';
import * as nd from 'stridewise';
import { expectCode } from '../support';

const outside = nd.array([1, 2, 3]);
const READ = /return the array and read it afterwards/;

const CASES: [string, (x: nd.NDArray) => unknown, RegExp][] = [
  ['item', (x) => x.sum().item(), READ],
  ['item of an input', (x) => x.item(0), READ],
  ['item of a captured array', () => outside.item(0), READ],
  ['toNumber', (x) => x.sum().toNumber(), READ],
  ['a comparison with a number', (x) => Number(x.sum()) > 0, READ],
  ['toArray', (x) => x.add(1).toArray(), READ],
  ['toTypedArray', (x) => x.toTypedArray(), READ],
  ['JSON', (x) => JSON.stringify(x), READ],
  ['data', () => outside.data, READ],
  ['an array as a shape', (x) => nd.zeros(x.astype('int32')), READ],
  ['a mask', (x) => x.get(x.greater(4)), /use where/],
  ['nonzero', (x) => nd.nonzero(x), /use where/],
  ['unique', (x) => nd.unique(x), /call it outside/],
  ['a random draw', () => nd.random.defaultRng(1).random([2]), /draw outside/],
  ['sharesMemory', (x) => nd.sharesMemory(x, outside), /call it outside/],
  [
    'a write to a typed array that the function makes',
    (x) => x.add(1, { out: nd.asarray(new Float64Array(3)) }),
    /write to (an array from zeros|a copy)\(\)/,
  ],
  ['offload', (x) => nd.offload(() => x), /call the function directly/],
  ['async', (x) => nd.compile((y) => y).async(x), /call the function directly/],
];

test.each(CASES)('%s', async (_name, body, advice) => {
  const x = nd.array([4, 5, 6]);
  expect(expectCode(() => nd.compile(body)(x), 'ERR_ND_TRACE')).toMatch(advice);
  const refusal = { code: 'ERR_ND_TRACE', message: expect.stringMatching(advice) };
  await expect(nd.offload(() => body(x))).rejects.toMatchObject(refusal);
  expect(x.add(outside).toArray()).toEqual([5, 7, 9]);
});

const WRITES: [string, (x: nd.NDArray) => unknown][] = [
  ['set on an input', (x) => x.set(0, 1)],
  ['fill on a view of an input', (x) => x.get('1:').fill(0)],
  ['out on a captured array', (x) => x.add(1, { out: outside })],
  ['a write in a nested function', (x) => nd.compile((y) => y.fill(0))(x)],
];

test.each(WRITES)('a job refuses %s', async (_name, body) => {
  const x = nd.array([4, 5, 6]);
  const message = expect.stringMatching(/function directly, or write to a copy\(\)/);
  await expect(nd.offload(() => body(x))).rejects.toMatchObject({ code: 'ERR_ND_TRACE', message });
  await expect(nd.compile(body).async(x)).rejects.toMatchObject({ code: 'ERR_ND_TRACE', message });
  expect(x.add(outside).toArray()).toEqual([5, 7, 9]);
});

test('an array that escapes from compile never has values', () => {
  const escaped: nd.NDArray[] = [];
  nd.compile((x) => escaped.push(x, x.add(1), nd.keep(x.add(2))))(outside);
  for (const x of escaped) {
    for (const use of [() => x.item(0), () => x.add(1), () => nd.compile(() => x.add(1))()]) {
      expect(expectCode(use, 'ERR_ND_TRACE')).toMatch(/return it and use the result/);
    }
    expect(inspect(x)).toContain('shape=[3]');
  }
});

test('an array that escapes from offload has values once the job is done, if it was kept', async () => {
  let [kept, dropped] = [outside, outside];
  const job = nd.offload(() => {
    dropped = outside.add(1);
    kept = nd.keep(dropped.add(1));
  });
  expectCode(() => kept.toArray(), 'ERR_ND_TRACE');
  expectCode(() => kept.fill(0), 'ERR_ND_TRACE');
  const tooEarly = nd.offload(() => kept.add(1));
  await expect(tooEarly).rejects.toMatchObject({ code: 'ERR_ND_TRACE' });
  await job;
  expect(kept.toArray()).toEqual([3, 4, 5]);
  expectCode(() => dropped.toArray(), 'ERR_ND_TRACE');
});

test('the result of a job that failed shows no memory', async () => {
  let result = outside;
  const job = nd.offload(() => {
    result = nd.take(outside, nd.array([9n]).add(1)).add(1);
    return result;
  });
  await expect(job).rejects.toMatchObject({ code: 'ERR_ND_INDEX' });
  expectCode(() => result.data, 'ERR_ND_TRACE');
});
