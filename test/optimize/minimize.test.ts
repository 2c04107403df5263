import * as nd from 'stridewise';
import { type Dense, expectCode, loadFixture, toNd } from '../support';
import { OBJECTIVES } from './problems';

interface Minimum {
  name: keyof typeof OBJECTIVES;
  x0: number[];
  bounds: (number | null)[][] | null;
  x: Dense;
  value: number;
  iterations: number;
}

const { minimize } = nd.optimize;
const { assertAllclose } = nd.testing;
const { rosenbrock, entropy } = OBJECTIVES;
const { minima } = loadFixture<{ minima: Minimum[] }>('optimization').tables;
const bowl = (x: nd.NDArray) => x.subtract(3).square().sum();

test.each(minima)('$name, problem $#, ends where SciPy does, about as quickly', (expected) => {
  const bounds = expected.bounds ? { bounds: expected.bounds } : {};
  const found = minimize(OBJECTIVES[expected.name], expected.x0, { ...bounds, tolerance: 1e-10 });
  expect(found.converged).toBe(true);
  assertAllclose(found.x, toNd(expected.x), { atol: 1e-6 });
  assertAllclose(found.value, expected.value, { rtol: 1e-11, atol: 1e-12 });
  expect(found.iterations).toBeLessThan(2 * expected.iterations + 10);
});

test.each([1e-30, 1e-9, 1e9, 1e30])('the function may be in units of %d', (unit) => {
  const { x, converged } = minimize((v) => rosenbrock(v.divide(3)).multiply(unit), [-3.6, 3, 1]);
  expect(converged).toBe(true);
  assertAllclose(x, [3, 3, 3], { atol: 1e-2 });
});

test('a large constant does not end the search early', () => {
  const { x, converged } = minimize((v) => rosenbrock(v).add(1e12), [-1.2, 1]);
  expect(converged).toBe(true);
  assertAllclose(x, [1, 1], { atol: 1e-4 });
});

test('it steps back from where the function is NaN', () => {
  const { x, converged } = minimize(entropy, [5, 5, 5, 5], { tolerance: 1e-9 });
  expect(converged).toBe(true);
  assertAllclose(x, nd.arange(4).add(1).negative().exp());
});

test('a minimum may have an infinite slope against its bound', () => {
  const fn = (x: nd.NDArray) =>
    x
      .get(0)
      .sqrt()
      .add(bowl(x.get(1)));
  const { x, converged } = minimize(fn, [1, 1], { bounds: [0, null] });
  expect(converged).toBe(true);
  assertAllclose(x, [0, 3], { atol: 1e-5 });
});

test('the function is never called outside the bounds, however narrow', () => {
  const seen: number[] = [];
  const watched = (x: nd.NDArray) => {
    seen.push(...(nd.stopGradient(x).toArray() as number[]));
    return bowl(x);
  };
  expect(minimize(watched, [-5, 9], { bounds: [0, 1e-9] }).x.toArray()).toEqual([1e-9, 1e-9]);
  expect([Math.min(...seen), Math.max(...seen)]).toEqual([0, 1e-9]);
});

test('a first step that overshoots into a corner is shortened', () => {
  const { x, converged } = minimize(bowl, [3.001], { bounds: [2.99, 3.001] });
  expect([x.item(), converged]).toEqual([expect.closeTo(3, 7), true]);
});

test('x0 may have any shape and real dtype, and is left alone', () => {
  const x0 = nd.ones([2, 3], { dtype: 'int32' });
  const bounds = nd.array([0, 1, 0, 2, 0, 9]).reshape([3, 2]);
  const { x } = nd.scope(() => minimize(bowl, x0, { bounds }));
  assertAllclose(x, nd.tile([1, 2, 3], [2, 1]), { strict: true, atol: 1e-5 });
  expect(x0.sum().item()).toBe(6n);
  expect(minimize(bowl, 0).x.item()).toBeCloseTo(3);
  expect(minimize(bowl, [])).toMatchObject({ iterations: 0, converged: true });
});

describe('it reports a failure', () => {
  test('when the iterations run out', () => {
    const found = minimize(rosenbrock, [-1.2, 1], { maxIterations: 5 });
    expect(found).toMatchObject({ iterations: 5, converged: false });
    expect(found.value.item()).toBe(rosenbrock(found.x).item());
  });

  test('soon, when the function falls for ever', () => {
    expect(minimize((x) => x.sum(), [1, 2]).iterations).toBeLessThan(100);
  });

  const wrong = nd.customGrad(bowl, (cotangent: nd.NDArray) => [cotangent.multiply([1, -1])]);
  test.each<[string, (x: nd.NDArray) => nd.NDArray]>([
    ['with no lowest value', (x) => x.sum()],
    ['that falls ever faster', (x) => x.square().sum().negative()],
    ['that is NaN at the start', (x) => x.negative().log().sum()],
    ['that falls to the edge of its domain', (x) => x.subtract(0.1).sqrt().sum()],
    [
      'with a kink away from the minimum',
      (x) => x.square().sum().subtract(2).abs().multiply(1e9).add(x.get(0)),
    ],
    ['whose gradient is wrong', wrong],
    ['that starts on its maximum', (x) => x.subtract([1, 2]).cos().sum()],
    ['that reads an element as a number', (x) => bowl(x.get(0)).add(Number(x.item(1)) ** 2)],
  ])('for a function %s', (_, fn) => {
    expect(minimize(fn, [1, 2], { maxIterations: 200 }).converged).toBe(false);
  });
});

test('bad arguments are refused', () => {
  expectCode(() => minimize(1 as never, [1]), 'ERR_ND_ARGUMENT');
  expectCode(() => minimize((x) => x, [1, 2]), 'ERR_ND_SHAPE');
  expectCode(() => minimize(bowl, [{ re: 1, im: 1 }]), 'ERR_ND_DTYPE');
  expect(expectCode(() => minimize(bowl, [1, Number.NaN]), 'ERR_ND_VALUE')).toMatch('1 is NaN');
  expect(expectCode(() => minimize(bowl, [1], { bounds: [2, 1] }), 'ERR_ND_VALUE')).toMatch(
    '[2, 1]',
  );
  expectCode(() => minimize(bowl, [1], { bounds: [Number.NaN, 1] }), 'ERR_ND_VALUE');
  expectCode(() => minimize(bowl, [1, 2, 3], { bounds: nd.ones([2, 3]) }), 'ERR_ND_SHAPE');
  expectCode(() => minimize(bowl, [1, 2], { bounds: [[0], [1]] }), 'ERR_ND_SHAPE');
  expectCode(() => minimize(bowl, [1], { tolerance: -1 }), 'ERR_ND_VALUE');
  expectCode(() => minimize(bowl, [1], { maxIterations: 1.5 }), 'ERR_ND_ARGUMENT');
  const inner = (x: nd.NDArray) => minimize(bowl, x).value;
  expectCode(() => nd.compile(inner)(nd.ones(1)), 'ERR_ND_TRACE');
  expectCode(() => nd.grad(inner)(nd.ones(1)), 'ERR_ND_TRACE');
});
