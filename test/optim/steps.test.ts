import * as nd from 'stridewise';
import { type Dense, loadFixture, place, toNd, WRITABLE_LAYOUTS } from '../support';

interface Training {
  name: 'sgd' | 'adam' | 'adamw';
  options: object;
  start: Dense;
  gradients: Dense;
  rates: (number | null)[];
  steps: Dense;
}

const { assertAllclose, assertArrayEqual } = nd.testing;
const { trainings } = loadFixture<{ trainings: Training[] }>('optimization').tables;

/** The parameter after each step. */
function train(training: Training, w: nd.NDArray, isCompiled: boolean): nd.NDArray {
  const optimizer = nd.optim[training.name]({ layers: [w, null] }, training.options);
  const plain = (gradient: nd.NDArray) => optimizer.step({ layers: [gradient, null] });
  const step = isCompiled ? nd.compile(plain) : plain;
  const steps = training.rates.map((rate, at) => {
    if (rate !== null) optimizer.lr = rate;
    step(toNd(training.gradients).get(at));
    return w.copy();
  });
  return nd.stack(steps);
}

describe.each(trainings)('$name with $options in $start.dtype', (training) => {
  test('matches PyTorch step for step', () => {
    const limit = training.start.dtype === 'float32' ? 1e-6 : 2e-15;
    const actual = train(training, toNd(training.start), false);
    assertAllclose(actual, toNd(training.steps), { rtol: limit, atol: limit, strict: true });
  });

  test('gives the same bits compiled, and in every layout', () => {
    const expected = train(training, toNd(training.start), false);
    for (const layout of WRITABLE_LAYOUTS) {
      assertArrayEqual(train(training, place(training.start, layout).array, true), expected);
    }
  });
});

test('a step compiled with grad is traced once, and follows a schedule', () => {
  const run = (wrap: (step: () => void) => () => void) => {
    const params = { w: nd.array([1, -2]), b: nd.array(3) };
    const optimizer = nd.optim.adamw(params);
    const loss = jest.fn(({ w, b }: typeof params) => w.multiply(b).square().sum());
    const step = wrap(() => optimizer.step(nd.grad(loss)(params)));
    for (let count = 1; count <= 5; count++) {
      optimizer.lr = 0.1 / count;
      step();
    }
    return { params, calls: loss.mock.calls.length };
  };
  const [plain, compiled] = [run((step) => step), run(nd.compile)];
  expect([plain.calls, compiled.calls]).toEqual([5, 1]);
  assertArrayEqual(compiled.params.w, plain.params.w);
  assertArrayEqual(compiled.params.b, plain.params.b);
});

test('a compiled step may take the parameters as an argument', () => {
  const w = nd.array([1, 2]);
  const optimizer = nd.optim.sgd(w, { lr: 0.25 });
  const step = nd.compile((given) => {
    optimizer.step(nd.grad((x) => x.square().sum())(given));
    return given.sum();
  });
  expect([step(w).item(), step(w).item()]).toEqual([1.5, 0.75]);
});

test.each(['float32', 'bfloat16'] as const)('each %s parameter takes one pass', (dtype) => {
  const params = [nd.ones([30, 40], { dtype }), nd.ones(40, { dtype })];
  const optimizer = nd.optim.adamw(params, { amsgrad: true });
  const step = nd.compile((grads: typeof params) => optimizer.step(grads));
  // The third works out the step size.
  expect(step.explain(params.map((x) => x.copy()))).toMatch('passes: 3,');
});

test('one parameter may be the gradient of another', () => {
  const [a, b] = [nd.array([1]), nd.array([10])];
  nd.optim.sgd([a, b], { lr: 1 }).step([b, a]);
  expect([a.item(), b.item()]).toEqual([-9, 9]);
});

test('parameters may be parts of one array, empty, or of several dtypes', () => {
  const [flat, single] = [nd.zeros(4), nd.zeros([], { dtype: 'float32' })];
  const params = [flat.get('::2'), flat.get('1::2'), nd.zeros(0), single];
  nd.optim.sgd(params, { lr: 1 }).step([nd.array([1, 2]), [3, 4], nd.zeros(0), 5]);
  expect([flat.toArray(), single.item()]).toEqual([[-1, -3, -2, -4], -5]);
});

describe.each(['float16', 'bfloat16'] as const)('a %s parameter', (dtype) => {
  test('is the rounding of a float32 one, so small steps add up', () => {
    const [half, single] = [nd.ones(3, { dtype }), nd.ones(3, { dtype: 'float32' })];
    const optimizer = nd.optim.adam([half, single], { lr: 1e-4 });
    const gradient = nd.array([1, -1e-4, 0], { dtype });
    for (let count = 0; count < 100; count++)
      optimizer.step([gradient, gradient.astype('float32')]);
    assertArrayEqual(half, single.astype(dtype));
    expect(half.item(0)).toBeLessThan(1);
  });

  test('keeps what is written to it between steps', () => {
    const w = nd.ones(2, { dtype });
    const optimizer = nd.optim.sgd(w, { lr: 0.5 });
    optimizer.step([1, 1]);
    w.set(0, 8);
    optimizer.step(new Float32Array([1, 1]));
    expect(w.toArray()).toEqual([7.5, 0]);
  });
});
