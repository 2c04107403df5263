import * as nd from 'stridewise';
import { expectCode } from '../support';
import { runScenario } from '../support/child';

const sumOfSquares = (x: nd.NDArray) => x.square().sum();

test('the gradient has the lists and objects of the argument', () => {
  const params = {
    layers: [{ w: nd.array([1, 2]), b: null }, { w: [3, 4] }],
    gain: 2,
    unused: nd.ones(2),
  };
  const loss = ({ layers, gain }) => layers[0].w.multiply(layers[1].w).sum().multiply(gain);
  expect(JSON.parse(JSON.stringify(nd.grad(loss)(params)))).toEqual({
    layers: [{ w: [6, 8], b: null }, { w: [2, 4] }],
    gain: 11,
    unused: [0, 0],
  });
});

test('argnums chooses the arguments, and the others arrive as they are', () => {
  const fn = (a: nd.NDArray, power: number, b: nd.NDArray) => a.power(power).multiply(b);
  expect(nd.grad(fn, { argnums: 2 })(nd.array(2), 3, 5).item()).toBe(8);
  expect(
    nd
      .grad(fn, { argnums: [2, 0] })(2, 3, 5)
      .map(Number),
  ).toEqual([8, 60]);
});

test('one array in two places counts as two, and a captured one as a constant', () => {
  const x = nd.array(3);
  const fn = (a: nd.NDArray, b: nd.NDArray) => a.multiply(b.square()).multiply(x);
  expect(
    nd
      .grad(fn, { argnums: [0, 1] })(x, x)
      .map(Number),
  ).toEqual([27, 54]);
});

test.each(['float16', 'bfloat16', 'float32', 'float64'] as const)(
  'the gradient of %s has that dtype',
  (dtype) => {
    const x = nd.array([1, 2], { dtype });
    const gradient = nd.grad((own) =>
      own
        .multiply(nd.array([3, 5]))
        .tanh()
        .add(own)
        .sum(),
    )(x);
    expect(gradient.dtype).toBe(dtype);
    nd.testing.assertAllclose(gradient, [1 + 3 / Math.cosh(3) ** 2, 1], { rtol: 1e-2 });
  },
);

test('each gradient is a new, writable array in C order', () => {
  const x = nd.ones([2, 3]);
  const gradients = nd.grad((a, b) => a.T.add(b.T).sum(), { argnums: [0, 1] })(x, x);
  gradients[0].fill(7);
  expect(gradients.map((g) => [g.strides, g.sum().item()])).toEqual([
    [[3, 1], 42],
    [[3, 1], 6],
  ]);
});

test('valueAndGrad passes aux on, and disposes the rest', () => {
  let inner: nd.NDArray;
  const fn = (x: nd.NDArray) => {
    inner = x.exp();
    return { value: sumOfSquares(x), aux: { top: x.argmax(), note: 'a' } };
  };
  const { value, grad, aux } = nd.valueAndGrad(fn, { hasAux: true })([1, 2]);
  expect([value.item(), grad.toArray(), aux.top.item(), aux.note]).toEqual([5, [2, 4], 1n, 'a']);
  expectCode(() => inner.sum(), 'ERR_ND_DISPOSED');
});

test('the function may branch on values, use masks, draw, and open scopes', () => {
  const fn = (x: nd.NDArray) => {
    let y = x.get(x.greater(0)).multiply(nd.random.defaultRng(1).integers(2, 3, [2]));
    while (y.sum().toNumber() < 100) {
      const before = y;
      y = nd.scope(() => before.add(before).copy());
      before.dispose();
    }
    return y.sum().multiply(x.item(1));
  };
  expect(nd.grad(fn)([1, -1, 3]).toArray()).toEqual([-32, 0, -32]);
});

test('a view may be one of a view, many thousand times over', () => {
  const fn = (x: nd.NDArray) => {
    const whole = nd.zeros(2);
    let y = whole;
    for (let turn = 0; turn < 20_001; turn++) y = y.flip();
    whole.set(':', x);
    return y.get(0);
  };
  expect(nd.grad(fn)([1, 2]).toArray()).toEqual([0, 1]);
  expect(
    nd
      .vmap(fn)([[1, 2]])
      .toArray(),
  ).toEqual([2]);
});

test('an inner gradient is not confused with an outer one', () => {
  const outer = (x: nd.NDArray) => x.multiply(nd.grad((y) => x.add(y))(1));
  expect(nd.grad(outer)(1).item()).toBe(1);
  expect(
    nd
      .grad((x) => nd.grad((y) => x.multiply(y).square())(x))(2)
      .item(),
  ).toBe(24);
  expect(
    nd
      .grad(nd.grad(nd.grad(nd.grad((x) => x.sin()))))(1)
      .item(),
  ).toBeCloseTo(Math.sin(1), 14);
});

test('a compiled gradient is traced once, and sees captured arrays change', async () => {
  let traces = 0;
  const factors = nd.array([1, 2]);
  const compiled = nd.compile(nd.grad((x) => ++traces && sumOfSquares(x.multiply(factors))));
  expect(compiled(nd.ones(2)).toArray()).toEqual([2, 8]);
  factors.fill(3);
  expect((await compiled.async(nd.ones(2))).toArray()).toEqual([18, 18]);
  expect(traces).toBe(1);
});

test('jacobian and hessian put the axes of the result first', () => {
  const fn = ({ a, b }) => ({ outer: nd.outer(a, b), total: a.sum() });
  const { outer, total } = nd.jacobian(fn)({ a: [1, 2], b: [3, 4, 5] });
  expect([outer.a.shape, outer.b.shape, total.a.shape]).toEqual([[2, 3, 2], [2, 3, 3], [2]]);
  expect(outer.a.get(1, 2).toArray()).toEqual([0, 5]);
  const { a, b } = nd.hessian((p) => p.a.square().sum().multiply(p.b))({ a: [1, 2], b: 3 });
  expect([a.a, a.b, b.a, b.b].map((x) => x.toArray())).toEqual([
    [
      [6, 0],
      [0, 6],
    ],
    [2, 4],
    [2, 4],
    0,
  ]);
  expect(nd.jacobian((x) => x.get(':0'))([1, 2]).shape).toEqual([0, 2]);
});

describe('customGrad', () => {
  test('gets the cotangent, the arguments and the result, and may give null', () => {
    const scaled = nd.customGrad(
      (factor: number, { x, y }) => [x.multiply(factor), y],
      ([g], factor, { x }, [value]) => [null, { x: g.multiply(factor).add(x).add(value), y: null }],
    );
    const fn = (x: nd.NDArray, y: nd.NDArray) => nd.add(...scaled(10, { x, y }));
    expect(
      nd
        .grad(fn, { argnums: [0, 1] })(2, 3)
        .map(Number),
    ).toEqual([32, 0]);
  });

  test('may compute with plain numbers, and differentiates what it captures', () => {
    const sine = nd.customGrad(
      (x) => nd.array(Math.sin(+x)),
      (g, x) => g.multiply(Math.cos(+x)),
    );
    expect(nd.grad(sine)(1).item()).toBe(Math.cos(1));
    const captured = (w: nd.NDArray) =>
      nd.customGrad(
        (x) => x.multiply(w),
        () => null,
      )(w);
    expect(nd.grad(captured)(3).item()).toBe(3);
  });

  test('holds inside and outside vmap', () => {
    const clipped = nd.customGrad(
      (x) => x,
      (g) => g.clip(-1, 1),
    );
    const loss = (x: nd.NDArray) => sumOfSquares(clipped(x));
    const batch = nd.array([[0.25], [4]]);
    expect(nd.vmap(nd.grad(loss))(batch).toArray()).toEqual([[0.5], [1]]);
    expect(
      nd
        .grad((x) => nd.vmap(loss)(x).sum())(batch)
        .toArray(),
    ).toEqual([[0.5], [1]]);
  });
});

test.each<[string, () => unknown, string, RegExp]>([
  [
    'an integer argument',
    () => nd.grad(({ n }) => n)({ n: nd.array(1n) }),
    'ERR_ND_DTYPE',
    /argument 0\.n is int64/,
  ],
  ['a string', () => nd.grad(sumOfSquares)({ name: 'a' }), 'ERR_ND_ARGUMENT', /argument 0\.name/],
  [
    'a missing argument',
    () => nd.grad(sumOfSquares, { argnums: 1 })(1),
    'ERR_ND_ARGUMENT',
    /argument 1/,
  ],
  ['a repeated argnum', () => nd.grad(sumOfSquares, { argnums: [0, 0] }), 'ERR_ND_VALUE', /twice/],
  ['a result that is no scalar', () => nd.grad((x) => x)([1]), 'ERR_ND_SHAPE', /shape \[1\]/],
  ['a plain number', () => nd.grad((x) => x.item())(1), 'ERR_ND_ARGUMENT', /item\(\)/],
  ['an integer result', () => nd.grad((x) => x.argmax())([1]), 'ERR_ND_DTYPE', /int64/],
  [
    'a complex result',
    () => nd.grad((x) => x.astype('complex128'))(1),
    'ERR_ND_DTYPE',
    /complex128/,
  ],
  [
    'no aux',
    () => nd.valueAndGrad(sumOfSquares, { hasAux: true })(1),
    'ERR_ND_ARGUMENT',
    /value, aux/,
  ],
  ['a promise', () => nd.grad(async (x) => x)(1), 'ERR_ND_ARGUMENT', /async/],
  ['a job', () => nd.grad((x) => nd.offload(() => x))(1), 'ERR_ND_TRACE', /inside grad/],
  [
    'an array as a setting',
    () => nd.grad((x) => nd.nn.elu(-1, { alpha: x }))(1),
    'ERR_ND_TRACE',
    /^nn\.elu: .*plain number/,
  ],
  [
    'a view as another dtype',
    () => nd.grad((x) => x.view('float32').sum())([1]),
    'ERR_ND_TRACE',
    /view of float64 as float32 has no/,
  ],
  [
    'a cotangent of another shape',
    () => nd.vjp((x) => x, [1, 2]).pullback([1]),
    'ERR_ND_SHAPE',
    /\[2\], got \[1\]/,
  ],
  [
    'a cotangent of another form',
    () => nd.vjp((x) => ({ x }), 1).pullback({ y: 1 }),
    'ERR_ND_ARGUMENT',
    /\{ x \}.*\{ y \}/,
  ],
  [
    'a bad backward',
    () => nd.grad(nd.customGrad(sumOfSquares, (g) => g))([1, 2]),
    'ERR_ND_SHAPE',
    /shape \[\]/,
  ],
])('%s throws', (_, call, code, message) => {
  expect(expectCode(call, code)).toMatch(message);
  expect(nd.grad(sumOfSquares)(3).item()).toBe(6);
});

test('saved values are freed as the backward pass goes, and a loop with no scope stays flat', () => {
  const { chain, loop } = runScenario(`${__dirname}/memory.mjs`);
  expect(chain.forward).toBeGreaterThan(0.9);
  expect(chain.forward).toBeLessThan(1.2);
  expect(chain.atEnd).toBeLessThan(0.2);
  expect(loop.late).toBeLessThan(loop.early + 32);
});

describe('the backward of customGrad cannot spoil other gradients', () => {
  test.each([0, 1, 2])('by a write to its array %i', (at) => {
    const f = nd.customGrad(
      (x) => x.copy(),
      (...arrays) => arrays[at].fill(7),
    );
    const loss = (x: nd.NDArray) => x.add(f(x.copy())).square().sum();
    expectCode(() => nd.grad(loss)([1, 2]), 'ERR_ND_READONLY');
  });

  test('by giving the same buffer twice', () => {
    const out = nd.zeros(2);
    const f = nd.customGrad(
      (x) => x.multiply(2),
      (g) => nd.multiply(g, 2, { out }),
    );
    const gradient = nd.grad((x) => f(x).multiply(10).add(f(x)).sum())([1, 2]);
    expect(gradient.toArray()).toEqual([22, 22]);
  });
});

test('a list that starts with a number is still a list if it holds an NDArray', () => {
  type Pair = [number, nd.NDArray];
  const scale = nd.customGrad(
    ([factor, x]: Pair) => x.multiply(factor),
    (g) => [[null, g.multiply(7)]],
  );
  expect(
    nd
      .grad((x) => scale([2, x]).sum())([1, 2])
      .toArray(),
  ).toEqual([7, 7]);
  const [byFactor, byX] = nd.grad(([factor, x]: Pair) => x.multiply(factor).sum())([
    2,
    nd.array([3, 4]),
  ]);
  expect([byFactor.item(), byX.toArray()]).toEqual([7, [2, 2]]);
});
