import * as nd from 'stridewise';
import { filled, isAll } from './sizes';

const MB = 2 ** 20;
const pooled = () => nd.memory().pooledBytes;

beforeEach(() => nd.trim());
afterAll(() => nd.trim());

test('dispose feeds the pool, and the next result of that size draws on it', () => {
  const x = filled(MB, 1);
  expect(pooled()).toBe(0);
  x.dispose();
  expect(pooled()).toBeGreaterThanOrEqual(MB);
  filled(MB, 2);
  expect(pooled()).toBe(0);
});

test('a loop of scopes goes on using the same memory', () => {
  const x = filled(MB, 1);
  const step = () => nd.scope(() => void x.add(1).roll(2).roll(3));
  step();
  const afterOne = pooled();
  for (let i = 0; i < 20; i++) step();
  expect(afterOne).toBeGreaterThanOrEqual(3 * MB);
  expect(pooled()).toBe(afterOne);
});

test('memory returns only when its last view is disposed', () => {
  const x = filled(MB, 1);
  const view = x.get('::2');
  x.dispose();
  expect(pooled()).toBe(0);
  view.dispose();
  expect(pooled()).toBeGreaterThanOrEqual(MB);
});

test('exposed memory never enters the pool', () => {
  const x = filled(MB, 1);
  expect(x.data.length).toBe(MB);
  x.dispose();
  nd.asarray(new Uint8Array(MB)).dispose();
  expect(pooled()).toBe(0);
});

test("an op's own temporaries return to the pool", () => {
  const list = new Array<number>(MB / 8).fill(1);
  nd.evaluate(nd.add(list, 1));
  expect(pooled()).toBeGreaterThanOrEqual(MB);
});

test('trim empties the pool and leaves live arrays alone', () => {
  const live = [filled(24, 1), filled(MB, 1)];
  filled(MB, 2).dispose();
  nd.trim();
  expect(pooled()).toBe(0);
  expect(live.map((x) => isAll(x.toTypedArray(), 1))).toEqual([true, true]);
});

test('the pool is bounded, whatever is released at once', () => {
  nd.scope(() => {
    for (let i = 0; i < 24; i++) nd.evaluate(nd.empty([(24 + i) * MB], { dtype: 'uint8' }));
  });
  expect(pooled()).toBeGreaterThan(0);
  expect(nd.memory().maxPooledBytes).toBeLessThan(512 * MB);
  expect(pooled()).toBeLessThanOrEqual(nd.memory().maxPooledBytes);
});
