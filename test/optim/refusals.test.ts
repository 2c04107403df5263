import * as nd from 'stridewise';
import { expectCode } from '../support';

type Refusal = [given: unknown, code: `ERR_ND_${string}`, message: string];

const { adam, sgd } = nd.optim;
const good = nd.ones(2);
const disposed = nd.ones(2);
disposed.dispose();

describe.each(['plain', 'compiled'])('a %s step', (mode) => {
  test.each<Refusal>([
    [undefined, 'ERR_ND_ARGUMENT', 'grads must be { a, b }'],
    [{ a: good }, 'ERR_ND_ARGUMENT', 'got { a }'],
    [{ a: good, b: [good], c: good }, 'ERR_ND_ARGUMENT', 'got { a, b, c }'],
    [{ a: good, b: [good, good] }, 'ERR_ND_ARGUMENT', 'grads.b must be a list of 1'],
    [{ a: good, b: [null] }, 'ERR_ND_ARGUMENT', 'grads.b[0] must be an array'],
    [{ a: good, b: [nd.ones(1)] }, 'ERR_ND_SHAPE', 'grads.b[0] must have shape [2], got [1]'],
    [{ a: good, b: [good.astype('float32')] }, 'ERR_ND_DTYPE', 'grads.b[0] must be float64'],
    [{ a: good, b: [disposed] }, 'ERR_ND_DISPOSED', 'grads.b[0] was disposed'],
  ])('refuses gradients %#, and changes nothing', (grads, code, message) => {
    const params = { a: nd.ones(2), b: [nd.ones(2)] };
    const optimizer = adam(params);
    const step = () => optimizer.step(grads as never);
    expect(expectCode(mode === 'plain' ? step : nd.compile(step), code)).toMatch(message);
    const { step: count, 'expAvg.a': average } = optimizer.stateDict();
    expect([params.a.toArray(), count.item(), average.toArray()]).toEqual([[1, 1], 0n, [0, 0]]);
  });
});

const memory = new Float64Array(4);

test.each<Refusal>([
  [{}, 'ERR_ND_ARGUMENT', 'params has no arrays'],
  [{ w: [1, 2] }, 'ERR_ND_ARGUMENT', 'params.w must be an NDArray'],
  [{ w: good.astype('int32') }, 'ERR_ND_DTYPE', 'params.w must be a real float, got int32'],
  [{ w: good.astype('complex64') }, 'ERR_ND_DTYPE', 'params.w'],
  [{ w: nd.broadcastTo(good, [2, 2]) }, 'ERR_ND_READONLY', 'params.w'],
  [{ w: disposed }, 'ERR_ND_DISPOSED', 'params.w'],
  [{ a: good, b: [good] }, 'ERR_ND_VALUE', 'params.a and params.b[0] share memory'],
  [[good, good.get('1:')], 'ERR_ND_VALUE', 'share memory'],
  [[nd.asarray(memory), nd.asarray(memory.subarray(3))], 'ERR_ND_VALUE', 'share memory'],
  [{ 'a.b': good, a: { b: nd.ones(1) } }, 'ERR_ND_VALUE', 'both called params.a.b'],
])('parameters %# are refused', (params, code, message) => {
  expect(expectCode(() => sgd(params as never), code)).toMatch(message);
});

test('a parameter that was replaced or disposed is named', () => {
  const params = { w: nd.ones(2) };
  const optimizer = sgd(params);
  params.w.dispose();
  expect(expectCode(() => optimizer.step({ w: good }), 'ERR_ND_DISPOSED')).toMatch('params.w');
  params.w = nd.ones(2);
  expect(expectCode(() => optimizer.step({ w: good }), 'ERR_ND_ARGUMENT')).toMatch('params.w');
});

test('bad settings are refused', () => {
  for (const options of [{ lr: -1 }, { eps: Number.NaN }, { betas: [0.9, 1] }, { betas: [0.9] }]) {
    expectCode(() => adam(good, options), 'ERR_ND_VALUE');
  }
  expectCode(() => sgd(good, { nesterov: true }), 'ERR_ND_VALUE');
  expectCode(() => sgd(good, { nesterov: true, momentum: 0.9, dampening: 0.1 }), 'ERR_ND_VALUE');
  expectCode(() => adam(good, { momentum: 0.9 } as never), 'ERR_ND_ARGUMENT');
  const optimizer = sgd(good);
  expectCode(() => Reflect.set(optimizer, 'lr', Infinity), 'ERR_ND_VALUE');
  expectCode(() => Reflect.set(optimizer, 'lr', undefined), 'ERR_ND_ARGUMENT');
  expect(optimizer.lr).toBe(0.001);
});

test('what a trace would do only once is refused there', async () => {
  const w = nd.ones(2);
  const optimizer = sgd(w);
  const state = optimizer.stateDict();
  const step = (x: nd.NDArray) => {
    optimizer.step(x);
    return x.sum();
  };
  for (const refused of [
    nd.compile(() => sgd(w)),
    nd.compile(() => optimizer.lr),
    nd.compile(() => Reflect.set(optimizer, 'lr', 1)),
    nd.compile(() => optimizer.loadStateDict(state)),
    () => nd.grad(step)(good),
    () => nd.vmap(step)(nd.ones([3, 2])),
  ]) {
    expectCode(refused, 'ERR_ND_TRACE');
  }
  await expect(nd.offload(() => step(good))).rejects.toMatchObject({ code: 'ERR_ND_TRACE' });
  expect(w.toArray()).toEqual([1, 1]);
});
