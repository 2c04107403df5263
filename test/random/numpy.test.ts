import { createHash } from 'node:crypto';
import * as nd from 'stridewise';
import {
  callMethod,
  cycle,
  Dense,
  expectArray,
  loadFixture,
  mapDeep,
  place,
  show,
  toNd,
  WRITABLE_LAYOUTS,
} from '../support';

interface Step {
  method: string;
  args: unknown[];
  isExact: boolean;
  /** One of these three, by the result's size and exactness. */
  expected?: Dense;
  digest?: string;
  sum?: number;
  next: Dense;
}

const { tables } = loadFixture<{
  scripts: Record<string, { seed: number; steps: Step[] }>;
  seeds: [unknown, Dense][];
  members: string[];
  ziggurats: { method: string; dtype: string; tail: number; digest: string }[];
}>('generator');

const { abs } = Math;

const digestOf = (values: nd.TypedArray): string =>
  createHash('sha256').update(values).digest('hex');

function replay(rng: nd.random.Generator, step: Step, turn: number): void {
  const context = `step ${turn}, ${step.method}(${show(mapDeep(step.args, (x) => (x instanceof Dense ? `${x}` : undefined)))})`;
  const layout = cycle(WRITABLE_LAYOUTS, turn);
  const args = mapDeep(step.args, (x) =>
    x instanceof Dense ? place(x, layout).array : undefined,
  ) as unknown[];
  const returned = callMethod<nd.NDArray | undefined>(rng, step.method, ...args);
  const result = returned ?? (args[0] as nd.NDArray);
  // A share can be what a larger one leaves of 1.
  const atol = step.method === 'dirichlet' ? 1e-15 : 0;
  if (step.expected)
    expectArray(result, step.expected, { context, atol, ulp: step.isExact ? 0 : 8 });
  if (step.digest)
    expect([context, digestOf(result.toTypedArray())]).toEqual([context, step.digest]);
  if (step.sum !== undefined) {
    const sum = result.astype('float64').data.reduce((total, value) => total + abs(value), 0);
    const isClose = abs(sum - step.sum) <= step.sum * (result.dtype === 'float32' ? 1e-8 : 1e-12);
    expect([context, isClose ? step.sum : sum]).toEqual([context, step.sum]);
  }
  const next = rng.integers(0, 2 ** 32, step.next.shape, { dtype: 'uint32' });
  expectArray(next, step.next, { context: `after ${context}` });
}

test.each(Object.entries(tables.scripts))(
  "%s give NumPy's numbers, call after call",
  (_, script) => {
    const rng = nd.random.defaultRng(script.seed);
    for (const [turn, step] of script.steps.entries()) replay(rng, step, turn);
  },
);

test("a generator has the members of NumPy's, with state in place of bit_generator", () => {
  const expected = tables.members.map((name) =>
    name === 'bit_generator' ? 'state' : name.replace(/_(.)/g, (_, letter) => letter.toUpperCase()),
  );
  const members = Object.getOwnPropertyNames(nd.random.Generator.prototype);
  expect(members.sort()).toEqual([...expected, 'constructor'].sort());
});

test("every kind of seed starts NumPy's stream", () => {
  for (const [seed, expected] of tables.seeds) {
    const rng = nd.random.defaultRng(seed instanceof Dense ? toNd(seed) : (seed as nd.Integers));
    expectArray(rng.random(2), expected, { context: show(seed) });
  }
});

test.each(tables.ziggurats)(
  "$method has NumPy's $dtype bits",
  ({ method, dtype, tail, digest }) => {
    const values = callMethod<nd.NDArray<'float64'>>(nd.random.defaultRng(5), method, 100_000, {
      dtype,
    });
    expect(digestOf(values.data.filter((value) => abs(value) < tail))).toBe(digest);
  },
);
