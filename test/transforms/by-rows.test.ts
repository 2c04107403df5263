// Passes that run together on one block of rows after another give the eager bits.

import * as nd from 'stridewise';
import {
  call,
  type DType,
  expectArray,
  LAYOUTS,
  onEachTeam,
  place,
  randomDense,
  type Shape,
  toDense,
  toNd,
} from '../support';
import { costOf, thrownBy } from './support';

type Body = (x: nd.NDArray, row: nd.NDArray) => nd.NDArray | nd.NDArray[];

const ROW = { axis: -1, keepdims: true };
const ONE_PASS = { passes: 1, temporaryBytes: 0 };

const layerNorm = (x: nd.NDArray, gain: nd.NDArray): nd.NDArray => {
  const centred = x.subtract(x.mean(ROW));
  return centred.divide(centred.square().mean(ROW).add(1e-5).sqrt()).multiply(gain);
};

const softmax = (x: nd.NDArray): nd.NDArray => {
  const weights = x.subtract(x.max(ROW)).divide(50).exp();
  return weights.divide(weights.sum(ROW));
};

function inputsOf(shape: Shape, dtype: DType = 'float64'): [nd.NDArray, nd.NDArray] {
  return [toNd(randomDense(dtype, shape, 1)), toNd(randomDense(dtype, shape.slice(-1), 2))];
}

/** Checks the results against eager ones, and returns the plan. */
function checked(body: Body, [x, row] = inputsOf([301, 400])): string {
  const f = nd.compile(body);
  const plan = f.explain(x, row);
  nd.scope(() => {
    const [actual, eager] = [f, body].map((run) => [run(x, row)].flat());
    for (const [i, each] of eager.entries())
      expectArray(actual[i], toDense(each), { context: plan });
  });
  return plan;
}

test('explain lists the passes that share a loop', () => {
  expect(checked(softmax).split('\n')).toEqual([
    'out0: float64[301, 400] = byRows{max, fused{subtract, divide, exp}, sum, divide}(arg0, const0)',
    'passes: 1, temporary bytes: 0',
  ]);
});

test.each<[Shape]>([
  [[60_001, 3]],
  [[10_007, 15]],
  [[10_007, 16]],
  [[1031, 129]],
  [[37, 4097]],
  [[17, 9001]],
  [[1, 509, 384]],
  [[3, 5, 67, 200]],
])('layer norm and softmax of shape %j', (shape) => {
  for (const dtype of ['float32', 'float64', 'float16', 'complex64'] as const) {
    for (const body of [layerNorm, softmax]) {
      const plan = checked(body, inputsOf(shape, dtype));
      if (dtype === 'float32') expect(costOf(plan)).toEqual(ONE_PASS);
    }
  }
});

// The driver plans differently for a few rows than for many, and a block may have just one.
describe.each<[Shape, number[]]>([
  [[17, 100, 130], [1]],
  [[1009, 33, 3], [1]],
  [[1009, 5, 20], [1]],
  [
    [101, 7, 30, 9],
    [1, 3],
  ],
  [[53, 2000, 2], [2]],
])('shape %j over axes %j', (shape, axis) => {
  test.each(['sum', 'nansum', 'max', 'var', 'countNonzero'])('%s', (op) => {
    const body: Body = (x, row) =>
      x
        .subtract(call(op, x, { axis, keepdims: true }))
        .add(call(op, x.multiply(row), { axis, keepdims: true }));
    expect(checked(body, inputsOf(shape))).toContain('byRows');
  });
});

test('a narrow reduction in a run of wide rows', () => {
  const body: Body = (x) => x.subtract(x.max(ROW)).add(x.get(':', ':13').sum(ROW));
  expect(costOf(checked(body, inputsOf([17, 15_000])))).toEqual(ONE_PASS);
});

test.each(LAYOUTS)('an input in the layout %s', (layout) => {
  const [x, row] = [[7, 43, 400], [400]].map((shape) =>
    place(randomDense('float64', shape, 1), layout),
  );
  checked(layerNorm, [x.array, row.array]);
  x.expectUnchanged();
});

test.each<[string, Body]>([
  ['results that later passes read', (x) => ((m) => [m, softmax(x.subtract(m))])(x.mean(ROW))],
  ['two layers', (x, row) => softmax(layerNorm(x, row))],
  ['an index', (x) => x.subtract(softmax(x).argmin(ROW))],
  ['halves of a row', (x) => ((t) => t.get(':', ':200').add(t.get(':', '200:')))(softmax(x))],
  ['a reversed row', (x) => ((t) => t.add(t.get(':', '::-1')))(softmax(x))],
  ['a write to a temporary', (x) => softmax(x).set(':', 0, x.min(-1))],
])('one pass and no temporary: %s', (_name, body) => {
  expect(costOf(checked(body))).toEqual(ONE_PASS);
});

test('a pass that prepares weights runs first', () => {
  const body: Body = (x, row) => softmax(x).multiply(row.exp());
  expect(costOf(checked(body))).toEqual({ passes: 2, temporaryBytes: 8 * 400 });
});

test.each<[string, Body]>([
  ['the next row', (x) => ((t) => t.get('1:').add(t.get(':-1')))(softmax(x))],
  ['rows in reverse', (x) => ((t) => t.add(t.get('::-1')))(softmax(x))],
  ['one row', (x) => ((t) => t.add(t.get(-1)))(softmax(x))],
  ['one element', (x) => ((t) => t.add(t.get(-1, -1)))(softmax(x))],
  ['columns', (x) => ((t) => softmax(t.subtract(t.sum(0))))(softmax(x))],
  ['other rows of a reshape', (x) => softmax(softmax(x).reshape([400, 301]))],
  ['a float product', (x) => ((t) => t.divide(t.add(1).prod(ROW)))(softmax(x))],
  [
    'weights that change',
    (x, row) => ((w) => [softmax(x.add(w)), softmax(x.add(w.set(0, 9)))])(row.copy()),
  ],
])('a pass that needs %s', (_name, body) => {
  expect(costOf(checked(body)).passes).toBeGreaterThan(1);
});

test('a write to an argument comes after every read of it', () => {
  const body = (x: nd.NDArray, y: nd.NDArray): void => void x.set('::-1', softmax(y));
  const [[actual], [eager]] = [inputsOf([301, 400]), inputsOf([301, 400])];
  nd.compile(body)(actual, actual);
  body(eager, eager);
  expectArray(actual, toDense(eager));
});

test('a fault names its own op', () => {
  const f = nd.compile((x) => x.subtract(softmax(x).nanargmax(ROW)));
  expect(thrownBy(() => f(nd.full([301, 400], Number.NaN))).message).toContain('nanargmax');
});

test('a reduction that nothing large follows is left alone', () => {
  expect(checked((x) => x.mean(-1))).not.toContain('byRows');
});

test('threads do not change a result', async () => {
  const inputs = inputsOf([1009, 700]);
  const f = nd.compile(layerNorm);
  const eager = toDense(layerNorm(...inputs));
  for (const result of onEachTeam(() => f(...inputs))) expectArray(result, eager);
  expectArray(await f.async(...inputs), eager);
});
