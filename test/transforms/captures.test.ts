// What a compiled function reads from its closure never goes stale in silence.

import * as nd from 'stridewise';
import { expectCode } from '../support';
import { detach } from '../support/detach';

type Call = (x: nd.NDArray) => nd.NDArray | Promise<nd.NDArray>;
type Body = (x: nd.NDArray) => nd.NDArray;

/** Every way in which a trace is replayed. */
const REPLAYS: [string, (body: Body) => Call][] = [
  ['a call', (body) => nd.compile(body)],
  ['async', (body) => nd.compile(body).async],
  [
    'a call from another compiled function',
    (body) => {
      const inner = nd.compile(body);
      return nd.compile((x) => inner(x).copy());
    },
  ],
  [
    'a call inside offload',
    (body) => {
      const inner = nd.compile(body);
      return (x) => nd.offload(() => inner(x));
    },
  ],
];

describe.each(REPLAYS)('%s', (_name, replay) => {
  const x = nd.arange(6).reshape([2, 3]);
  const valuesOf = async (f: Call) => (await f(x)).toArray();

  test.each<[string, number[], number[], (x: nd.NDArray, numbers: Int32Array) => nd.NDArray]>([
    ['shift', [1], [2], (x, shift) => x.roll(shift)],
    ['shape', [3, 2], [6, 1], (x, shape) => x.reshape(shape)],
    ['axis', [0], [1], (x, axis) => x.sum({ axis })],
    ['order of axes', [1, 0], [0, 1], (x, axes) => x.transpose(axes)],
    ['count', [2], [3], (x, repeats) => x.tile(repeats)],
  ])('a typed array as a %s serves until it changes', async (_what, first, second, body) => {
    const numbers = Int32Array.from(first);
    const f = replay((x) => body(x, numbers));
    const expected = body(x, numbers).toArray();
    expect([await valuesOf(f), await valuesOf(f)]).toEqual([expected, expected]);
    numbers.set(second);
    await expect(valuesOf(f)).rejects.toMatchObject({
      code: 'ERR_ND_TRACE',
      message: expect.stringContaining('pass its numbers as a list'),
    });
  });

  test('a typed array as data or as indices is read at each call', async () => {
    const [offsets, picks] = [Float64Array.of(0, 0, 0), Int32Array.of(0)];
    const f = replay((x) => x.add(offsets).take(picks, { axis: 1 }));
    expect(await valuesOf(f)).toEqual([[0], [3]]);
    offsets[2] = 10;
    picks[0] = 2;
    expect(await valuesOf(f)).toEqual([[12], [15]]);
  });

  test.each([ArrayBuffer, SharedArrayBuffer])('a typed array grows with its %p', async (Kind) => {
    const buffer = new Kind(8, { maxByteLength: 16 });
    const values = new Float64Array(buffer).fill(1);
    const f = replay(() => nd.sum(values));
    expect(await valuesOf(f)).toBe(1);
    (buffer.resize ?? buffer.grow).call(buffer, 16);
    values[1] = 5;
    expect(await valuesOf(f)).toBe(6);
  });

  test.each<[string, (x: nd.NDArray, weights: nd.NDArray) => nd.NDArray]>([
    ['as they are', (x, weights) => x.multiply(weights)],
    ['through a view', (x, weights) => x.multiply(weights.T.get('::-1'))],
    ['in a list', (_x, weights) => nd.array([weights, weights])],
    ['as the result', (_x, weights) => weights],
    ['by a compiled function', nd.compile((x, weights) => x.multiply(weights))],
  ])('weights read %s may be disposed and replaced', async (_how, body) => {
    let weights = nd.array([1, 2, 3]);
    const f = replay((x) => body(x, weights));
    for (let round = 0; round < 3; round++) {
      const expected = body(x, weights).toArray();
      expect([await valuesOf(f), await valuesOf(f)]).toEqual([expected, expected]);
      const next = weights.add(10);
      weights.dispose();
      weights = next;
    }
  });

  test('a disposed array serves until it is replaced, beside one that never is', async () => {
    const scale = nd.array(2);
    let shift = nd.array(1);
    const f = replay((x) => x.sum().multiply(scale).add(shift));
    expect(await valuesOf(f)).toBe(31);
    scale.dispose();
    shift.dispose();
    expect([await valuesOf(f), await valuesOf(f)]).toEqual([31, 31]);
    shift = nd.array(5);
    expect(await valuesOf(f)).toBe(35);
    expectCode(() => scale.add(1), 'ERR_ND_DISPOSED');
  });
});

test('a function is traced again only when an array that it read is disposed', () => {
  let weights = nd.ones([2, 2]);
  let traces = 0;
  const f = nd.compile((x) => {
    traces++;
    return nd.scope(() => x.add(weights.get(0)).add(weights.T));
  });
  const x = nd.ones([2, 2]);
  for (let call = 0; call < 3; call++) {
    nd.scope(() => void [f(x), weights.T, weights.add(1, { out: weights })]);
  }
  expect(traces).toBe(1);
  nd.scope(() => {
    weights.dispose();
    weights = nd.keep(nd.zeros([2, 2]));
  });
  expect([f(x).sum().item(), f(x).sum().item(), traces]).toEqual([4, 4, 2]);
});

test('a function may reuse a typed array of its own for several shifts', () => {
  const shift = new Int32Array(1);
  const f = nd.compile((x) => [1, 2].map((by) => x.roll(shift.fill(by))));
  for (let call = 0; call < 2; call++) {
    expect(f(nd.arange(3)).map((x) => x.toArray())).toEqual([
      [2, 0, 1],
      [1, 2, 0],
    ]);
  }
});

test('a function may fill one typed array differently for each signature', () => {
  const shape = new Int32Array(2);
  const f = nd.compile((x) => x.reshape(shape.fill(1).fill(x.size, 1)));
  const shapes = [2, 3, 2, 3].map((size) => f(nd.ones(size)).shape[1]);
  expect(shapes).toEqual([2, 3, 2, 3]);
});

test('a typed array of shifts may be detached, in the trace or after it', () => {
  const [inside, after] = [Int32Array.of(1), Int32Array.of(1)];
  const f = nd.compile((x) => {
    const rolled = x.roll(inside).roll(after);
    // The function is traced twice, and Node 22 refuses to detach a buffer again.
    if (inside.length > 0) detach(inside.buffer);
    return rolled;
  });
  expect(f(nd.arange(3)).toArray()).toEqual([1, 2, 0]);
  detach(after.buffer);
  expectCode(() => f(nd.arange(3)), 'ERR_ND_TRACE');
});

test('a trace that fails leaves the next call to try again', () => {
  let weights = nd.array([1]);
  const f = nd.compile((x) => x.add(weights));
  f(nd.ones(2));
  weights.dispose();
  weights = nd.ones(3);
  expectCode(() => f(nd.ones(2)), 'ERR_ND_SHAPE');
  weights = nd.array([5, 6]);
  expect(f(nd.ones(2)).toArray()).toEqual([6, 7]);
});
