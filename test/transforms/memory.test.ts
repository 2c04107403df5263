import { join } from 'node:path';
import * as nd from 'stridewise';
import { runScenario } from '../support/child';
import { endlessWork, whileQueued } from './support';

const LENGTH = 2 ** 17;
const BYTES = 8 * LENGTH;

/** How many arrays of `LENGTH` the pool holds; scalars add less than one. */
const pooled = (): number => Math.floor(nd.memory().pooledBytes / BYTES);
const body = (x: nd.NDArray): nd.NDArray => x.roll(1).roll(2).roll(3);

/** A block that entered the pool twice would be given to two arrays. */
function expectDistinctBlocks(): void {
  const arrays = Array.from({ length: 8 }, (_, k) => nd.full([LENGTH], k));
  expect(arrays.map((x) => x.item(0))).toEqual([...arrays.keys()]);
}

beforeEach(() => nd.trim());
afterEach(expectDistinctBlocks);

test.each<[string, (x: nd.NDArray) => nd.NDArray | Promise<nd.NDArray>]>([
  ['compile', nd.compile(body)],
  ['async', nd.compile(body).async],
  ['offload', (x) => nd.offload(() => body(x))],
])('%s returns every block to the pool, and no block early', async (_name, run) => {
  const x = nd.ones(LENGTH);
  for (let i = 0; i < 3; i++) {
    const result = await run(x);
    expect(pooled()).toBe(2);
    result.dispose();
    expect(pooled()).toBe(3);
  }
  x.dispose();
  expect(pooled()).toBe(4);
});

test('a private input is not copied, and any other is', async () => {
  for (const [x, copies] of [
    [nd.ones(LENGTH), 0],
    [nd.asarray(new Float64Array(LENGTH)), 1],
  ] as const) {
    await nd.offload(() => x.sum());
    expect(pooled()).toBe(copies);
  }
});

test('an input that is disposed stays out of the pool until its job is done', async () => {
  await whileQueued(() => {
    const x = nd.ones(LENGTH);
    const job = nd.offload(() => x.sum());
    x.dispose();
    expect(pooled()).toBe(0);
    return job;
  });
  expect(pooled()).toBe(1);
});

test('a job that fails, is refused or is aborted releases what it held', async () => {
  const x = nd.ones(LENGTH);
  await expect(nd.offload(() => nd.take(body(x), nd.array([LENGTH]).add(1)))).rejects.toThrow();
  expect(pooled()).toBe(2);
  await expect(nd.offload(() => body(x).item(0))).rejects.toThrow();
  await whileQueued(() => {
    const controller = new AbortController();
    const job = nd.offload(() => [body(x).sum(), endlessWork()], { signal: controller.signal });
    controller.abort();
    return job.catch(() => nd.offload(() => nd.ones(1)));
  });
  x.dispose();
  expect(pooled()).toBe(3);
});

test('a queued job takes no temporaries until it starts', async () => {
  const x = nd.arange(LENGTH);
  const expected = body(x).toArray();
  nd.scope(() => nd.evaluate(x.copy(), x.copy(), x.copy()));
  const result = await whileQueued(() => {
    const job = nd.offload(() => body(x));
    // Only its result has left the pool.
    expect(pooled()).toBe(2);
    return job;
  });
  expect(result.toArray()).toEqual(expected);
});

test('thousands of queued jobs take the memory of the running ones', () => {
  const { grownBytes, arrayBuffers, sums } = runScenario<{
    grownBytes: number;
    arrayBuffers: number;
    sums: number[];
  }>(join(__dirname, 'scenarios', 'queue.mjs'));
  expect(sums).toEqual([4_999_950_000]);
  // Their temporaries come to 4,000 MB.
  expect(grownBytes).toBeLessThan(400e6);
  expect(arrayBuffers).toBeLessThan(100e6);
});

test('a captured array is released when its trace leaves the cache', () => {
  const weights = nd.ones(LENGTH);
  const f = nd.compile((k: number) => (k === 0 ? weights.sum() : nd.ones(1)));
  f(0);
  weights.dispose();
  expect([pooled(), f(0).item()]).toEqual([0, LENGTH]);
  for (let k = 1; k <= 32; k++) f(k);
  expect(pooled()).toBe(1);
});

test("a job's result does not keep its inputs from the collector", () => {
  const script = join(__dirname, 'scenarios', 'feedback.mjs');
  const { value, liveArrays } = runScenario<{ value: number; liveArrays: number }>(script);
  expect(value).toBe(50);
  expect(liveArrays).toBeLessThan(10);
});
