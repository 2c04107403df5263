// Every op under `vmap` against a loop, on the calls of its fixtures.
// CASES_PER_OP=100 tries that many of each op's cases.

import '../primitives/from-source';
import * as nd from 'stridewise';
import { RULES, ruleFor } from '../../lib/batching/rules/table';
import { primitives } from '../../lib/primitives/support/primitive';
import { describeCase, functionOf } from '../support/case-function';
import { sampleFamilies } from '../support/cases';
import type { Case } from '../support/fixture';
import { CASES_WITHOUT_FIXTURES } from './listed-cases';

type Fn = (...arrays: nd.NDArray[]) => nd.NDArray[];

const applied = new Set<string>();
for (const [name, rule] of RULES) {
  if (typeof rule !== 'function') continue;
  (RULES as Map<string, unknown>).set(name, (call: never) => {
    const results = rule(call);
    if (results !== undefined) applied.add(name);
    return results;
  });
}

function attempt<T>(run: () => T): T | undefined {
  try {
    return run();
  } catch {
    return undefined;
  }
}

const EPSILONS = {
  float16: 1e-3,
  bfloat16: 8e-3,
  float32: 1.2e-7,
  complex64: 1.2e-7,
  float64: 2e-16,
  complex128: 2e-16,
};

/** A batch may be summed in another order. */
function expectClose(actual: nd.NDArray, expected: nd.NDArray): void {
  const epsilon = EPSILONS[expected.dtype];
  if (epsilon === undefined) {
    nd.testing.assertArrayEqual(actual, expected, { strict: true });
    return;
  }
  const largest = nd.where(expected.isfinite(), expected, 0).abs().max({ initial: 1 }).toNumber();
  const slack = Math.min(300 * epsilon, 0.02);
  nd.testing.assertAllclose(actual, expected, {
    atol: slack * Math.min(largest, 1e300),
    rtol: slack,
    strict: true,
  });
}

/** The items are the arrays as they are, reversed, and rolled. Those at `places` are mapped. */
function checkMapping(fn: Fn, arrays: nd.NDArray[], places: number[], axis: number): void {
  const variants = [
    (x: nd.NDArray) => x.flip(),
    (x: nd.NDArray) => x,
    (x: nd.NDArray) => x.roll(1),
  ];
  const items = variants.map((vary) => arrays.map((x, at) => (places.includes(at) ? vary(x) : x)));
  const valid = items.map((item) => (attempt(() => fn(...item)) ? item : arrays));
  const expected = valid.map((item) => fn(...item));
  const inAxes = arrays.map((_, at) => (places.includes(at) ? axis : null));
  const batches = arrays.map((x, at) =>
    inAxes[at] === null
      ? x
      : nd.stack(
          valid.map((item) => item[at]),
          axis,
        ),
  );
  nd.vmap(fn, { inAxes })(...batches).forEach((actual, at) => {
    expectClose(actual, nd.stack(expected.map((results) => results[at])));
  });
}

function checkMappings(fn: Fn, arrays: nd.NDArray[]): void {
  const all = [...arrays.keys()];
  checkMapping(fn, arrays, all, -1);
  for (const at of all.slice(0, 4)) checkMapping(fn, arrays, [at], 0);
}

function checkCase(c: Case): void {
  const [arrays, fn] = functionOf(c);
  if (arrays.length === 0 || arrays.some(({ size, ndim }) => size > 5000 || ndim > 20)) return;
  // What cannot be compiled needs its values.
  if (attempt(() => nd.compile(fn).explain(...arrays)) === undefined) return;
  if (fn(...arrays).every(({ ndim }) => ndim <= 20)) checkMappings(fn, arrays);
}

test.each(sampleFamilies(8))('%s', (_family, cases) => {
  const failures = new Map<string, string>();
  for (const c of cases.filter(({ error }) => error === undefined)) {
    try {
      nd.scope(() => checkCase(c));
    } catch (error) {
      failures.set(c.op, `${describeCase(c)}: ${error.message.slice(0, 300)}`);
    }
  }
  expect([...failures.values()]).toEqual([]);
});

test.each(CASES_WITHOUT_FIXTURES)('%s', (fn, inputs) => {
  checkMappings((...xs) => [fn(...xs)].flat(), inputs());
});

test('every primitive has a rule, or a reason for none', () => {
  const lacking = [...primitives.values()].filter((primitive) => !ruleFor({ primitive }));
  expect(lacking.map(({ name }) => name)).toEqual([]);
  expect([...RULES.keys()].filter((name) => !primitives.has(name))).toEqual([]);
});

test('the checks above have used every rule', () => {
  const rules = [...RULES].filter(([, rule]) => typeof rule === 'function');
  expect(rules.map(([name]) => name).filter((name) => !applied.has(name))).toEqual([]);
});
