// A compiled function that writes to its arguments and captures. graphs-that-write.test.ts tries
// random ones.

import * as nd from 'stridewise';
import { expectCode } from '../support';
import { costOf, whileQueued } from './support';

const INNER = '1:-1, 1:-1';
const ONE_PASS = { passes: 1, temporaryBytes: 0 };

const grid = (): nd.NDArray => nd.arange(100).reshape([10, 10]).sin();

function neighbours(u: nd.NDArray): nd.NDArray {
  const vertical = u.get(':-2, 1:-1').add(u.get('2:, 1:-1'));
  return vertical.add(u.get('1:-1, :-2')).add(u.get('1:-1, 2:')).multiply(0.25);
}

function adam(p: nd.NDArray, m: nd.NDArray, v: nd.NDArray, g: nd.NDArray): void {
  m.set('...', m.multiply(0.9).add(g.multiply(0.1)));
  v.multiply(0.999, { out: v }).add(g.square().multiply(0.001), { out: v });
  p.subtract(m.multiply(0.01).divide(v.abs().sqrt().add(1e-8)), { out: p });
}

/** Runs `fn` eagerly and compiled, on equal arguments, and gives the cost of its plan. */
function compare(fn: (...args: nd.NDArray[]) => unknown, make: () => nd.NDArray[]): object {
  const [expected, actual] = [make(), make()];
  const compiled = nd.compile(fn);
  const cost = costOf(compiled.explain(...actual));
  for (let call = 0; call < 2; call++) {
    expect(JSON.stringify(compiled(...actual))).toBe(JSON.stringify(fn(...expected)));
    expect(actual.map((x) => x.toArray())).toEqual(expected.map((x) => x.toArray()));
  }
  return cost;
}

describe('passes', () => {
  const relax = (u: nd.NDArray, v: nd.NDArray): unknown => u.set(INNER, neighbours(v));
  const grids = (count: number) => () => Array.from({ length: count }, (_, at) => grid().add(at));

  test('a stencil writes straight to another array', () => {
    expect(compare(relax, grids(2))).toEqual(ONE_PASS);
  });

  test('so does one that adds to what is there', () => {
    const step = (u: nd.NDArray, v: nd.NDArray) => u.set(INNER, u.get(INNER).add(neighbours(v)));
    expect(compare(step, grids(2))).toEqual(ONE_PASS);
  });

  test('a stencil of the array that it writes takes one temporary', () => {
    const cost = { passes: 2, temporaryBytes: 8 * 8 * 8 };
    expect(compare((u) => relax(u, u), grids(1))).toEqual(cost);
    expect(compare(relax, () => new Array(2).fill(grid()))).toEqual(cost);
  });

  test('Adam is one pass for each parameter, in any layout', () => {
    expect(compare(adam, grids(4))).toEqual(ONE_PASS);
    expect(compare(adam, () => grids(4)().map((x) => x.get('::2, 1:').T))).toEqual(ONE_PASS);
    const ofRows = (all: nd.NDArray) => adam(all.get(0), all.get(1), all.get(2), all.get(3));
    expect(compare(ofRows, grids(1))).toEqual(ONE_PASS);
    const ofMany = (...all: nd.NDArray[]): void => {
      for (let at = 0; at < all.length; at += 4)
        adam(all[at], all[at + 1], all[at + 2], all[at + 3]);
    };
    const layers = () => grids(40)().map((x, at) => x.get(`${at >> 2}:`));
    expect(compare(ofMany, layers)).toEqual({ passes: 10, temporaryBytes: 0 });
  });

  test('a swap keeps the old values', () => {
    const swap = (a: nd.NDArray, b: nd.NDArray): void => {
      const old = a.copy();
      a.set('...', b);
      b.set('...', old);
    };
    compare(swap, grids(2));
  });
});

test('one trace serves every way that the arguments overlap', () => {
  let traces = 0;
  const f = nd.compile((a, b) => {
    traces++;
    a.add(1, { out: a });
    return b.multiply(2);
  });
  const x = nd.array([1, 2, 3, 4]);
  expect(f(x.get(':2'), x.get('2:')).toArray()).toEqual([6, 8]);
  expect(f(x.get(':2'), x.get('1:3')).toArray()).toEqual([8, 6]);
  const shared = new SharedArrayBuffer(16);
  const [first, second] = [shared, structuredClone(shared)].map((each) => new Float64Array(each));
  expect(f(first, second).toArray()).toEqual([2, 2]);
  expect(traces).toBe(1);
});

test('a captured typed array is written', () => {
  const total = new Float64Array(2);
  const f = nd.compile((x) => void nd.add(total, x, { out: nd.asarray(total) }));
  f(nd.array([1, 2]));
  f(nd.array([1, 2]));
  expect([...total]).toEqual([2, 4]);
});

test('JavaScript may not change a typed array after an op has written it', () => {
  const values = new Float64Array(2);
  const f = nd.compile(() => {
    nd.asarray(values).fill(1);
    values[0]++;
  });
  expectCode(f, 'ERR_ND_TRACE');
});

test('a read-only view throws', () => {
  const f = nd.compile((x) => x.fill(0));
  f(nd.ones(3));
  expectCode(() => f(nd.broadcastTo(nd.ones(3), [3])), 'ERR_ND_READONLY');
});

test('a written argument comes back as a view', () => {
  const x = nd.zeros(2);
  nd.compile((y) => y.fill(1))(x).set(0, 5);
  expect(x.toArray()).toEqual([5, 1]);
});

test('a view as a wider dtype shows later writes', () => {
  const f = (bytes: nd.NDArray): nd.NDArray[] => {
    const words = bytes.view('uint32');
    const before = words.add(0);
    bytes.add(1, { out: bytes });
    return [before, words.add(0)];
  };
  compare(f, () => [nd.zeros(8, { dtype: 'uint8' })]);
});

test('a job that has borrowed the array sees the old values', async () => {
  const x = nd.ones(5000);
  const double = nd.compile((y) => y.multiply(2, { out: y }));
  const sum = await whileQueued(() => {
    const job = nd.offload(() => x.sum());
    double(x);
    return job;
  });
  expect([sum.item(), x.sum().item()]).toEqual([5000, 10_000]);
});

test('a fault in values leaves the writes before it, and an error in tracing leaves none', () => {
  const f = nd.compile((x, indices, other) => {
    x.add(1, { out: x });
    x.set(indices, 7);
    x.multiply(other, { out: x });
  });
  const x = nd.zeros(2);
  expectCode(() => f(x, nd.array([0n, 9n]), nd.zeros(2)), 'ERR_ND_INDEX');
  expect(x.toArray()).toEqual([1, 1]);
  expectCode(() => f(x, nd.array([0n, 1n]), nd.zeros(3)), 'ERR_ND_SHAPE');
  expect(x.toArray()).toEqual([1, 1]);
});

test('a nested function writes to what its caller made, in a job too', async () => {
  const increment = nd.compile((x) => void x.add(1, { out: x }));
  const body = (x: nd.NDArray): nd.NDArray => {
    const y = x.multiply(2);
    increment(y);
    increment(y.get('1:'));
    return y;
  };
  const x = nd.array([1, 2]);
  expect(nd.compile(body)(x).toArray()).toEqual([3, 6]);
  expect((await nd.offload(() => body(x))).toArray()).toEqual([3, 6]);
});
