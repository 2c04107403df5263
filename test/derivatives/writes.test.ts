// Derivatives of functions that write to arrays.

import * as nd from 'stridewise';
import { expectCode } from '../support';
import { expectDerivatives, pulledBack } from './finite-differences';
import { normal } from './listed-cases';
import { randomProgram } from './random-programs';

const inputs = normal([4, 4], [4, 4]);

function expectClose(actual: nd.NDArray[], expected: nd.NDArray[]): void {
  expect(actual).toHaveLength(expected.length);
  for (const [at, x] of actual.entries())
    nd.testing.assertAllclose(x, expected[at], { atol: 1e-11 });
}

test('random programs have the right first and second derivatives', () => {
  for (let seed = 0; seed < 200; seed++)
    nd.scope(() => expectDerivatives(randomProgram(seed), inputs()));
});

test('their gradients are the same when compiled, offloaded and mapped', async () => {
  for (let seed = 200; seed < 300; seed++) {
    const [program, [x, y]] = [randomProgram(seed), inputs()];
    const [pull, cotangents] = pulledBack(program, [x, y], 1);
    const expected = pull(x, y);
    expectClose(nd.compile(pull)(x, y), expected);
    expectClose(await nd.offload(() => pull(x, y)), expected);
    expectClose(nd.vjp(nd.compile(program), x, y).pullback(cotangents), expected);

    const both = pull(y, y).map((other, at) => nd.stack([expected[at], other]));
    const batch = nd.stack([x, y]);
    expectClose(nd.vmap(pull, { inAxes: [0, null] })(batch, y), both);
    expectClose(nd.compile(nd.vmap(pull, { inAxes: [0, null] }))(batch, y), both);
    const outside = nd.vjp(nd.vmap(program, { inAxes: [0, null] }), batch, y);
    expectClose(outside.pullback(cotangents.map((g) => nd.stack([g, g]))), [
      both[0],
      both[1].sum(0),
    ]);
  }
});

test('a recurrence that fills an array row by row takes linear time and memory', () => {
  const steps = 3000;
  const last = (rate: nd.NDArray) => {
    const states = nd.ones([steps + 1, 1000]);
    for (let t = 0; t < steps; t++) states.set(t + 1, states.get(t).multiply(rate));
    return states.get(steps).mean();
  };
  expect(nd.grad(last)(1.0001).item()).toBeCloseTo(steps * 1.0001 ** (steps - 1), 6);
});

test('a value that the backward pass needs may be overwritten, if it was made inside', () => {
  const fn = (x: nd.NDArray) => {
    const [factors, y] = [nd.array([2, 3]), x.exp()];
    const total = y.multiply(factors).sum();
    y.fill(0);
    factors.fill(0);
    return total;
  };
  expect(nd.grad(fn)([0, 0]).toArray()).toEqual([2, 3]);
});

test('a typed array that is refilled counts with the values that it had', () => {
  const sample = new Float64Array(1);
  const fn = (w: nd.NDArray) =>
    [2, 30].reduce((total, value) => total.add(w.multiply(sample.fill(value)).sum()), nd.array(0));
  expect(nd.grad(fn)([1]).toArray()).toEqual([32]);
});

test('a write over a captured array that a derivative needs throws, and changes nothing', () => {
  const factors = nd.array([2, 3]);
  const fn = (x: nd.NDArray, y = x.multiply(factors)) => factors.fill(0) && y.sum();
  const message = expectCode(() => nd.grad(fn)([1, 1]), 'ERR_ND_TRACE');
  expect(message).toMatch(/^fill: .* the derivative of multiply needs/);
  expect(factors.toArray()).toEqual([2, 3]);
});

test('the argument cannot be written, under any name', () => {
  const x = nd.array([1, 2]);
  expectCode(() => nd.grad((own) => own.set(0, 5).sum())(x), 'ERR_ND_READONLY');
  expectCode(() => nd.grad((own) => x.set(0, 5) && own.sum())(x), 'ERR_ND_TRACE');
  expect(x.toArray()).toEqual([1, 2]);
});

test('a captured array may be updated, and passes gradients on', () => {
  const running = nd.zeros(2);
  const fn = (x: nd.NDArray) => running.add(x.square(), { out: running }).get(1);
  expect(nd.grad(fn)([1, 3]).toArray()).toEqual([0, 6]);
  expect(
    nd
      .compile(nd.grad(fn))(nd.array([1, 2]))
      .toArray(),
  ).toEqual([0, 4]);
  expect(running.toArray()).toEqual([2, 13]);
});

test('what cannot be followed throws, but only if the result depends on it', () => {
  const whole = nd.zeros(4);
  const [part, log] = [whole.get('2:'), nd.asarray(new Float64Array(2))];
  const faults: ((x: nd.NDArray) => nd.NDArray)[] = [
    (x) => part.set(':', x) && whole.sum(),
    (x) => log.set(':', x).sum(),
    (x, y = x.exp()) => y.data.fill(0) && y.sum(),
    (x, y = x.exp(), total = y.sum()) => y.data.fill(0) && total,
    (x, y = x.copy()) => y.view('uint8').set(0, 1) && y.sum(),
  ];
  for (const fault of faults) {
    expectCode(() => nd.grad(fault)([1, 2]), 'ERR_ND_TRACE');
    expect(
      nd
        .grad((x) => fault(x) && x.sum())([1, 2])
        .toArray(),
    ).toEqual([1, 1]);
  }
});

test('a pullback is not changed by later writes, or by a scope', () => {
  const [x, factors] = [nd.array([0, 0]), nd.array([2, 3])];
  const { value, pullback } = nd.scope(() =>
    nd.vjp((own) => own.add(1).multiply(own).multiply(factors).exp(), x),
  );
  for (const each of [x, factors, value]) each.fill(9);
  for (let turn = 0; turn < 2; turn++) expect(pullback([1, 10])[0].toArray()).toEqual([2, 30]);
});

test('a write is not lost between two arrays over one typed array', () => {
  const buffer = Float64Array.of(0, 0, 5, 6);
  const after = (read: () => nd.ArrayLike) =>
    nd.grad((x) => {
      nd.asarray(buffer.subarray(0, 2)).set(x);
      return x.multiply(read()).sum();
    });
  const written = after(() => buffer.subarray(0, 2));
  expect(expectCode(() => written([1, 2]), 'ERR_ND_TRACE')).toMatch(/typed array/);
  expectCode(() => nd.compile(written)(nd.array([1, 2])), 'ERR_ND_TRACE');
  expect(after(() => buffer.subarray(2))([1, 2]).toArray()).toEqual([5, 6]);
  expectCode(() => written(buffer.subarray(1, 3)), 'ERR_ND_TRACE');
  expect([...buffer]).toEqual([1, 2, 5, 6]);
});

test('a pullback is not changed by a write to an array that the function kept', () => {
  let kept!: nd.NDArray;
  const { pullback } = nd.vjp(
    (x) => {
      kept = nd.keep(x.copy());
      return kept.square();
    },
    nd.array([1, 2]),
  );
  kept.fill(0);
  expect(pullback([1, 1])[0].toArray()).toEqual([2, 4]);
});

test('what toTypedArray gives is a constant, even as an operand', () => {
  expect(
    nd
      .grad((x) => x.multiply(x.toTypedArray()).sum())([1, 2])
      .toArray(),
  ).toEqual([1, 2]);
});

test('a compiled gradient refuses a written array that is also another input', () => {
  const state = nd.array([3, 4]);
  const inner = nd.compile((x, other) =>
    nd.grad((w) => {
      state.set(w);
      return w.multiply(other).sum();
    })(x),
  );
  for (const f of [inner, nd.compile((x, other) => inner(x, other))]) {
    expect(f(nd.array([1, 2]), nd.array([5, 6])).toArray()).toEqual([5, 6]);
    expectCode(() => f(nd.array([7, 8]), state), 'ERR_ND_TRACE');
    expect(state.toArray()).toEqual([1, 2]);
  }
});
