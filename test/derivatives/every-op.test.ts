// Every op's first and second derivatives against finite differences, on the calls of its fixtures.
// CASES_PER_OP=100 tries that many of each op's cases.

import '../primitives/from-source';
import * as nd from 'stridewise';
import { CONSTANT } from '../../lib/derivatives/rule';
import { DERIVATIVES } from '../../lib/derivatives/rules/table';
import { primitives } from '../../lib/primitives/support/primitive';
import { describeCase, functionOf } from '../support/case-function';
import { sampleFamilies } from '../support/cases';
import type { Case } from '../support/fixture';
import {
  checkDerivative,
  expectDerivatives,
  type Fn,
  isInexact,
  noiseLike,
  pulledBack,
} from './finite-differences';
import { CASES_WITHOUT_FIXTURES, REFUSING_OPS } from './listed-cases';
import { hasArbitraryVectors } from './math-cases';

const pulled = new Set<string>();
for (const [name, rule] of DERIVATIVES) {
  if (typeof rule !== 'object') continue;
  const { pull } = rule;
  rule.pull = (backward) => {
    pulled.add(name);
    return pull(backward);
  };
}

/** In full precision, of moderate size, and with no ties. */
function tamed(x: nd.NDArray, rng: nd.random.Generator): nd.NDArray {
  const wide = x.astype(x.dtype.startsWith('complex') ? 'complex128' : 'float64');
  const noise = noiseLike(wide, rng);
  return nd.where(wide.abs().less(300), wide.add(noise.multiply(0.02)), noise);
}

function succeeds(run: () => unknown): boolean {
  try {
    run();
    return true;
  } catch {
    return false;
  }
}

/** The case as a function of the float arrays that it lets vary. Indices, for one, must stay whole. */
function smoothFunctionOf(c: Case): [Fn, nd.NDArray[]] {
  let [arrays, call] = functionOf(c);
  const rng = nd.random.defaultRng(1);
  const places: number[] = [];
  for (const [at, x] of arrays.entries()) {
    const changed = isInexact(x) && x.size < 5000 ? arrays.with(at, tamed(x, rng)) : undefined;
    if (changed === undefined || !succeeds(() => call(...changed))) continue;
    arrays = changed;
    places.push(at);
  }
  const fn: Fn = (...xs) =>
    call(...arrays.map((x, at) => xs[places.indexOf(at)] ?? x)).filter(isInexact);
  return [fn, places.map((at) => arrays[at])];
}

const close = (actual: nd.NDArray[], expected: nd.NDArray[]) =>
  actual.forEach((x, at) => {
    const atol = 1e-9 * nd.nanToNum(expected[at]).abs().max({ initial: 1 }).toNumber();
    nd.testing.assertAllclose(x, expected[at], { atol, strict: true });
  });

function checkCompositions(pull: Fn, inputs: nd.NDArray[], fn: Fn): void {
  const expected = pull(...inputs);
  if (succeeds(() => nd.compile(fn)(...inputs))) close(nd.compile(pull)(...inputs), expected);
  const others = inputs.map((x) => x.multiply(1.001));
  const batches = inputs.map((x, at) => nd.stack([others[at], x]));
  if (!succeeds(() => nd.vmap(fn)(...batches))) return;
  const both = pull(...others).map((x, at) => nd.stack([x, expected[at]]));
  close(nd.vmap(pull)(...batches), both);
}

/** Where the op takes them, their gradients are near those in float64 of the same numbers. */
function checkNarrowDTypes(fn: Fn, wide: nd.NDArray[]): void {
  for (const [dtype, slack] of [
    ['float32', 1e-3],
    ['float16', 0.1],
  ] as const) {
    const inputs = wide.map((x) => x.astype(x.dtype === 'float64' ? dtype : 'complex64'));
    if (!succeeds(() => fn(...inputs))) continue;
    const same = inputs.map((x, at) => x.astype(wide[at].dtype));
    const [pull] = pulledBack(fn, same, 3);
    const expected = pull(...same);
    pull(...inputs).forEach((gradient, at) => {
      expect(gradient.dtype).toBe(inputs[at].dtype);
      const largest = expected[at].abs().max({ initial: 1 }).toNumber();
      const fits = largest < 1e3 && fn(...inputs).every((y) => y.isfinite().all().item());
      if (fits) nd.testing.assertAllclose(gradient, expected[at], { atol: slack * largest });
    });
  }
}

function checkCase(c: Case): void {
  const [fn, inputs] = smoothFunctionOf(c);
  const results = inputs.length > 0 ? fn(...inputs) : [];
  if (
    results.length === 0 ||
    !results.every(({ dtype }) => /64|128/.test(dtype) && dtype !== 'complex64')
  )
    return;
  if (hasArbitraryVectors(c.op, inputs, results)) return;
  try {
    if (!checkDerivative(fn, inputs)) return;
    const [pull] = pulledBack(fn, inputs, 3);
    checkDerivative(pull, inputs, 5);
    checkCompositions(pull, inputs, fn);
    checkNarrowDTypes(fn, inputs);
  } catch (error) {
    if (error.code !== 'ERR_ND_TRACE' || !REFUSING_OPS.test(c.op)) throw error;
  }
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
  expectDerivatives(fn, inputs());
  const listed: Fn = (...xs) => [fn(...xs)].flat();
  checkCompositions(pulledBack(listed, inputs(), 3)[0], inputs(), listed);
});

// Its result is always float32, which is too coarse for differences.
test('a quantized product has a gradient in its scales', () => {
  const values = nd.array(
    [
      [1, 2],
      [3, 4],
    ],
    { dtype: 'int8' },
  );
  const total = (scale: nd.NDArray) =>
    nd.quantized.matmul({ values, scale, zeroPoint: 1 }, { values, scale: 0.5 }).sum();
  expect(
    nd
      .grad(total)(nd.array([2, 3]))
      .toArray(),
  ).toEqual([3.5, 13.5]);
});

test('every primitive has a derivative, or a reason for none', () => {
  expect([...primitives.keys()].filter((name) => !DERIVATIVES.has(name))).toEqual([]);
  expect([...DERIVATIVES.keys()].filter((name) => !primitives.has(name))).toEqual([]);
  for (const derivative of DERIVATIVES.values()) {
    if (typeof derivative !== 'object' && derivative !== CONSTANT)
      expect(derivative).toMatch(/\w+ \w+/);
  }
});

test('the checks above have used every rule', () => {
  const rules = [...DERIVATIVES].filter(([, rule]) => typeof rule === 'object');
  expect(rules.map(([name]) => name).filter((name) => !pulled.has(name))).toEqual([]);
});

test('the check finds a wrong rule', () => {
  const wrong = nd.customGrad(
    (x) => x.sin(),
    (g, x) => g.multiply(x.cos()).multiply(1.001),
  );
  expect(() => checkDerivative((x) => [wrong(x)], [nd.array([0.3, 2])])).toThrow(
    'differences give',
  );
});
