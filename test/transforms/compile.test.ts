import * as nd from 'stridewise';
import { call, detach, expectCode, expectValues } from '../support';
import { thrownBy } from './support';

/** A compiled function, and how often it has been traced. */
function counted<A extends unknown[], R>(fn: (...args: A) => R) {
  const spy = jest.fn(fn);
  return { f: nd.compile<A, R>(spy as (...args: A) => R), traces: () => spy.mock.calls.length };
}

describe('signatures', () => {
  test('new values and a new offset replay; a new shape, dtype or layout traces again', () => {
    const { f, traces } = counted((x: nd.NDArray) => x.add(1));
    const grid = nd.arange(8).reshape([4, 2]);
    expect(f(grid.get(':2')).toArray()).toEqual([
      [1, 2],
      [3, 4],
    ]);
    expect(f(grid.get('2:')).toArray()).toEqual([
      [5, 6],
      [7, 8],
    ]);
    expect(traces()).toBe(1);
    expect(f(grid.get(':2').T).toArray()).toEqual([
      [1, 3],
      [2, 4],
    ]);
    expect(f(grid.get('1::-1')).toArray()).toEqual([
      [3, 4],
      [1, 2],
    ]);
    expect(f(grid.get(':1')).toArray()).toEqual([[1, 2]]);
    expectValues(f(grid.get(':1').astype('int8')), 'int8', [[1, 2]]);
    expect(f(grid.get(':1:-1')).toArray()).toEqual([
      [7, 8],
      [5, 6],
    ]);
    expect(traces()).toBe(5);
  });

  test('other arguments count by value, and a rank-0 array does not', () => {
    const { f, traces } = counted((x: nd.NDArray, by: { k: number | nd.NDArray }) =>
      x.divide(by.k),
    );
    const results = [2, 2, 0, -0, nd.array(4), nd.array(8)].map((k) => f(nd.ones([]), { k }));
    expect(results.map((x) => x.item())).toEqual([0.5, 0.5, Infinity, -Infinity, 0.25, 0.125]);
    expect(traces()).toBe(4);
  });

  test('a list that was changed since the trace is a new signature', () => {
    const f = nd.compile((x: nd.NDArray, shape: number[]) => x.reshape(shape));
    const shape = [2, 3];
    f(nd.arange(6), shape);
    expect(f(nd.arange(6), shape.reverse()).shape).toEqual([3, 2]);
  });

  test('typed arrays are arrays, and one array may be given twice', () => {
    const f = nd.compile((a: nd.NDArray, b: nd.NDArray) => a.subtract(b));
    const x = Float32Array.of(9, 5, 7).subarray(1);
    expectValues(f(x, x), 'float32', [0, 0]);
    expectValues(f(x, Float32Array.of(1, 2)), 'float32', [4, 5]);
  });

  test('so is another count of arguments, or a read-only array', () => {
    const f = nd.compile((...xs: nd.NDArray[]) => xs.at(-1)?.get('...') as nd.NDArray);
    const [x, y] = [nd.array([1]), nd.array([2])];
    expect([f(x), f(x, y), f(x)].map((result) => result.item())).toEqual([1, 2, 1]);
    expectCode(() => f(nd.broadcastTo(x, [1])).fill(0), 'ERR_ND_READONLY');
  });

  test('the cache keeps the 32 signatures used last', () => {
    const { f, traces } = counted((k: number) => nd.full([], k));
    for (let k = 1; k <= 100; k++) expect([f(0).item(), f(k).item()]).toEqual([0, k]);
    f(70);
    expect(traces()).toBe(101);
    f(69);
    expect(traces()).toBe(102);
  });

  test('refuses what it cannot compare', () => {
    const f = nd.compile((_: unknown) => nd.ones(1));
    const circular: unknown[] = [];
    circular.push(circular);
    expect(expectCode(() => f(new Map()), 'ERR_ND_ARGUMENT')).toMatch(/compared by value/);
    expect(expectCode(() => f(circular), 'ERR_ND_ARGUMENT')).toMatch(/circular/);
    expectCode(() => f(new Array(2 ** 30)), 'ERR_ND_TOO_LARGE');
    expectCode(() => call('compile', 1), 'ERR_ND_ARGUMENT');
    expectCode(() => nd.compile(async () => 1)(), 'ERR_ND_ARGUMENT');
  });
});

describe('what the function closes over', () => {
  test('numbers are fixed at the trace, and arrays are read at each call', async () => {
    let scale = 2;
    const weights = nd.array([1, 2]);
    const bias = Float64Array.of(10, 20);
    const f = nd.compile((x) => x.multiply(scale).multiply(weights).add(bias));
    expect(f(nd.ones(2)).toArray()).toEqual([12, 24]);
    scale = 100;
    weights.set(0, 3);
    bias[1] = 30;
    expect(f(nd.ones(2)).toArray()).toEqual([16, 34]);
    weights.data[1] = 0;
    expect((await f.async(nd.ones(2))).toArray()).toEqual([16, 30]);
  });

  test('constants and captured arrays outlive the scope of the first call', () => {
    let weights: nd.NDArray;
    const f = nd.compile((x) =>
      x
        .multiply(weights)
        .add(nd.array([1, 2]))
        .add(5),
    );
    nd.scope(() => {
      weights = nd.array([3, 4]);
      f(nd.ones(2));
    });
    for (let i = 0; i < 20; i++) nd.full([2], -1);
    expect(f(nd.ones(2)).toArray()).toEqual([9, 11]);
  });

  test('a literal or a view that the function caches serves later traces', () => {
    const weights = nd.array([10, 20]);
    let table: nd.NDArray | undefined;
    let flipped: nd.NDArray | undefined;
    const f = nd.compile((x) => {
      table ??= nd.array([1, 2]);
      flipped ??= weights.get('::-1');
      return [x.add(table).add(flipped), table];
    });
    expectCode(() => nd.scope(() => f(nd.ones(3))), 'ERR_ND_SHAPE');
    // Enough signatures to push the first ones out of the cache.
    for (let rows = 1; rows < 40; rows++) {
      const last = nd.scope(() =>
        f(nd.ones([rows, 2]))[0]
          .get(-1)
          .toArray(),
      );
      expect(last).toEqual([22, 13]);
    }
    expect(table?.toArray()).toEqual([1, 2]);
  });

  test('a captured buffer that was transferred away throws', () => {
    const values = new Float64Array(2);
    const f = nd.compile((x) => x.add(values));
    f(nd.ones(2));
    detach(values.buffer);
    expectCode(() => f(nd.ones(2)), 'ERR_ND_DETACHED');
  });
});

describe('results', () => {
  test('keep their structure, and views stay views', () => {
    const f = nd.compile((x) => {
      const doubled = x.multiply(2);
      return { views: [x.get('1:'), doubled.get('::-1')], doubled, rank: x.ndim };
    });
    const x = nd.array([1, 2, 3]);
    const { views, doubled, rank } = f(x);
    expect([...views, doubled].map((y) => y.toArray())).toEqual([
      [2, 3],
      [6, 4, 2],
      [2, 4, 6],
    ]);
    expect([nd.sharesMemory(views[0], x), nd.sharesMemory(views[1], doubled)]).toEqual([
      true,
      true,
    ]);
    expect(rank).toBe(1);
  });

  test('each call gets its own copy of a constant, written to or not', () => {
    const f = nd.compile((x) => {
      const counts = nd.array([1, 2]);
      return [nd.array([7, 8]), counts.set(0, counts.get(0).add(x))];
    });
    for (const result of f(nd.array(10))) result.fill(0);
    expect(f(nd.array(10)).map((y) => y.toArray())).toEqual([
      [7, 8],
      [11, 2],
    ]);
  });

  test('belong to the scope of the call', () => {
    const f = nd.compile((x) => x.add(1));
    let inside = nd.ones(1);
    nd.scope(() => {
      inside = f(inside);
    });
    expectCode(() => inside.item(), 'ERR_ND_DISPOSED');
    expectCode(() => f(inside), 'ERR_ND_DISPOSED');
  });

  test('a fault is the eager error, even in an op whose result is unused', async () => {
    const body = (x: nd.NDArray, at: nd.NDArray): nd.NDArray => {
      nd.take(x.add(1), at);
      return x;
    };
    const f = nd.compile(body);
    const [x, beyond] = [nd.arange(3), nd.array([3n])];
    const { code, message, name } = thrownBy(() => body(x, beyond));
    expect(thrownBy(() => f(x, beyond))).toMatchObject({ code, message, name });
    await expect(f.async(x, beyond)).rejects.toMatchObject({ code, message, name });
    expect(f(x, nd.array([2n])).toArray()).toEqual([0, 1, 2]);
  });
});

describe('nesting', () => {
  const square = nd.compile((x) => x.multiply(x));
  const norm = nd.compile((a, b) => square(a).add(square(b)).sqrt());

  test('inner functions fuse with the outer one, and work inside offload', async () => {
    const [a, b] = [nd.array([3, 5]), nd.array([4, 12])];
    expect(norm(a, b).toArray()).toEqual([5, 13]);
    expect(norm.explain(a, b)).toMatch(/passes: 1, temporary bytes: 0$/);
    const job = nd.offload(() => norm(a.get('::-1'), b.negative().get('::-1')).add(1));
    expect((await job).toArray()).toEqual([14, 6]);
  });

  test("an inner function may capture the outer one's temporaries, as they are at each call", () => {
    const outer = nd.compile((x) => {
      const offset = x.add(1);
      const inner = nd.compile((y) => y.add(offset));
      const before = inner(x);
      offset.set(0, 100);
      return [before, inner(x)];
    });
    expect(outer(nd.array([1, 2])).map((y) => y.toArray())).toEqual([
      [3, 5],
      [101, 5],
    ]);
  });

  test('a function may call itself with another signature', () => {
    const power: (x: nd.NDArray, n: number) => nd.NDArray = nd.compile(
      (x: nd.NDArray, n: number) => (n === 0 ? nd.onesLike(x) : power(x, n - 1).multiply(x)),
    );
    expect(power(nd.array([2]), 40).item()).toBe(2 ** 40);
  });

  test('scope, dispose and keep work inside', () => {
    const f = nd.compile((x) => {
      const first = nd.scope(() => x.add(1).multiply(nd.keep(nd.array([2]))));
      const second = first.add(1);
      first.dispose();
      expectCode(() => first.add(1), 'ERR_ND_DISPOSED');
      return second;
    });
    expect(f(nd.array([1])).toArray()).toEqual([5]);
  });
});
