import * as nd from 'stridewise';
import { expectCode, replayFamily } from '../../support';

replayFamily('arrangements');

test('block refuses lists that hold themselves', () => {
  const endless: unknown[] = [];
  endless.push(endless);
  expectCode(() => nd.block(endless as never), 'ERR_ND_SHAPE');
});

test('asfortranarray copies only what is not in F order', () => {
  const x = nd.zeros([2, 3]);
  expect(x.asfortranarray().strides).toEqual([1, 2]);
  expect(nd.sharesMemory(x, x.asfortranarray())).toBe(false);
  expect(nd.sharesMemory(x, x.T.asfortranarray())).toBe(true);
});

test('pad calls a function with each lane of each axis in turn', () => {
  const mode = (lane: nd.NDArray, [before, after]: number[], axis: number) => {
    lane.set(nd.slice(0, before), 10 + axis);
    lane.set(nd.slice(lane.size - after, null), lane.get(before));
  };
  expect(
    nd
      .pad(
        [[1, 2]],
        [
          [1, 0],
          [1, 2],
        ],
        { mode },
      )
      .toArray(),
  ).toEqual([
    [11, 10, 10, 10, 10],
    [11, 1, 2, 1, 1],
  ]);
  expectCode(() => nd.pad([1], 1, { mode, constantValues: 1 }), 'ERR_ND_ARGUMENT');
});

test('mayShareMemory compares the ranges that arrays span', () => {
  const x = nd.arange(6);
  expect(nd.mayShareMemory(x.get('::2'), x.get('::-2'))).toBe(true);
  expect(nd.mayShareMemory(x.get('2::-1'), x.get('3:'))).toBe(false);
  expect(nd.mayShareMemory(x, x.get('3:3'))).toBe(false);
  expect(nd.mayShareMemory(x, x.copy())).toBe(false);
  const bytes = new Uint8Array(16);
  const upper = new Float64Array(bytes.buffer, 8);
  expect(nd.mayShareMemory(bytes.subarray(0, 8), upper)).toBe(false);
  expect(nd.mayShareMemory(bytes.subarray(0, 9), upper)).toBe(true);
});
