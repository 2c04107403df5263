import { join } from 'node:path';
import * as nd from 'stridewise';
import { expectCode, useFolder } from '../support';
import { runScenario } from '../support/child';

const inFolder = useFolder();

const makeParams = () => ({
  weight: nd.linspace(-1, 1, 6, { dtype: 'float32' }),
  bias: nd.ones(6, { dtype: 'bfloat16' }),
});
type Params = ReturnType<typeof makeParams>;

const gradientAt = nd.grad(({ weight, bias }: Params) => weight.multiply(bias).sin().sum());
const valuesOf = (record: Record<string, nd.NDArray>) =>
  Object.fromEntries(Object.entries(record).map(([name, x]) => [name, x.toArray()]));

function train(optimizer: nd.optim.Optimizer<Params>, params: Params, steps: number): void {
  for (let count = 0; count < steps; count++) {
    nd.scope(() => optimizer.step(gradientAt(params)));
    optimizer.lr *= 0.9;
  }
}

describe.each<[string, (params: Params) => nd.optim.Optimizer<Params>]>([
  ['sgd', (params) => nd.optim.sgd(params, { lr: 0.1, momentum: 0.9, dampening: 0.5 })],
  ['adam', (params) => nd.optim.adam(params, { amsgrad: true })],
  ['adamw', (params) => nd.optim.adamw(params)],
])('%s', (_, make) => {
  test('resumes from safetensors bit for bit', async () => {
    const params = makeParams();
    const optimizer = nd.scope(() => make(params));
    train(optimizer, params, 3);
    await nd.save(inFolder('weights.safetensors'), params);
    await nd.save(inFolder('state.safetensors'), optimizer.stateDict());
    train(optimizer, params, 4);

    const loaded = (await nd.load(inFolder('weights.safetensors'))) as Params;
    const resumed = make(loaded);
    resumed.loadStateDict(await nd.load(inFolder('state.safetensors')));
    train(resumed, loaded, 4);
    expect(valuesOf(loaded)).toEqual(valuesOf(params));
    expect(valuesOf(resumed.stateDict())).toEqual(valuesOf(optimizer.stateDict()));
  });
});

test('a state is a copy, and a compiled step sees one that is loaded', () => {
  const w = nd.zeros(1);
  const optimizer = nd.optim.sgd({ layers: [{ w }] }, { lr: 1, momentum: 0.5 });
  const step = nd.compile(() => optimizer.step({ layers: [{ w: [1] }] }));
  nd.scope(step);
  const state = optimizer.stateDict();
  step();
  expect(valuesOf(state)).toEqual({ step: 1n, lr: 1, 'momentumBuffer.layers[0].w': [1] });
  optimizer.loadStateDict(state);
  for (const array of Object.values(state)) array.dispose();
  step();
  expect(w.item()).toBe(-1 - 1.5 - 1.5);
});

test.each<[object, `ERR_ND_${string}`, string]>([
  [{ 'expAvgSq.w': undefined }, 'ERR_ND_ARGUMENT', 'expAvgSq.w'],
  [{ 'maxExpAvgSq.w': nd.ones(2) }, 'ERR_ND_ARGUMENT', 'maxExpAvgSq.w'],
  [{ 'expAvgSq.w': nd.ones(1) }, 'ERR_ND_SHAPE', 'expAvgSq.w'],
  [{ 'expAvgSq.w': nd.ones(2, { dtype: 'float32' }) }, 'ERR_ND_DTYPE', 'expAvgSq.w'],
  [{ step: nd.array(-1n) }, 'ERR_ND_VALUE', 'step'],
  [{ lr: nd.array(Number.NaN) }, 'ERR_ND_VALUE', 'lr'],
])('wrong state %# changes nothing', (change, code, name) => {
  const optimizer = nd.optim.adam({ w: nd.ones(2) });
  const earlier = optimizer.stateDict();
  optimizer.step({ w: [1, 2] });
  const before = valuesOf(optimizer.stateDict());
  expect(expectCode(() => optimizer.loadStateDict({ ...earlier, ...change }), code)).toMatch(name);
  expect(valuesOf(optimizer.stateDict())).toEqual(before);
});

test.each(['plain', 'compiled', 'minimize', 'curveFit'])(
  'a %s loop with no scope stays flat in memory',
  (loop) => {
    const { grownMiB } = runScenario<{ grownMiB: number }>(join(__dirname, 'loops.mjs'), {
      args: [loop],
    });
    expect(grownMiB).toBeLessThan(64);
  },
);
