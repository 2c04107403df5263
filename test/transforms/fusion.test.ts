import * as nd from 'stridewise';
import { type DType, expectArray, randomDense, toDense, toNd } from '../support';
import { costOf } from './support';

type Body = (x: nd.NDArray, row: nd.NDArray) => nd.NDArray | nd.NDArray[];

const [ROWS, COLUMNS] = [300, 400];
const x = toNd(randomDense('float32', [ROWS, COLUMNS], 1));
const row = toNd(randomDense('float32', [COLUMNS], 2));
const ONE_PASS = { passes: 1, temporaryBytes: 0 };

/** Checks the results against eager ones, and returns the plan's cost. */
function checked(body: Body): ReturnType<typeof costOf> {
  const f = nd.compile(body);
  const [actual, eager] = [f, body].map((run) => [run(x, row)].flat());
  for (const [i, each] of eager.entries()) expectArray(actual[i], toDense(each));
  return costOf(f.explain(x, row));
}

test('explain lists the passes', () => {
  const f = nd.compile((a, b) => a.subtract(b).astype('float64').sort().max(1));
  expect(f.explain(x, row).split('\n')).toEqual([
    'temp0: float64[300, 400] = fused{subtract, cast}(arg0, arg1)',
    'temp1: float64[300, 400] = sort(temp0)',
    'out0: float64[300, 1] = max(temp1)',
    'passes: 3, temporary bytes: 1920000',
  ]);
});

test.each<[string, Body]>([
  ['a polynomial', (a) => a.multiply(0.5).add(1.5).multiply(a).add(2.5).multiply(a)],
  ['casts', (a) => a.astype('uint8').add(3).astype('float16').sqrt().astype('complex64')],
  ['broadcasts', (a, b) => a.subtract(b).multiply(a.get(':', ':1'))],
  ['where', (a, b) => nd.where(a.greater(b), a.exp(), a.negative())],
  ['a shared subexpression', (a) => ((t) => t.multiply(t).add(t.tanh()))(a.add(1))],
  ['a transposed output', (a, b) => a.subtract(b).divide(3).T.copy()],
  ['an output in F order', (a, b) => a.subtract(b).copy({ order: 'F' })],
  ['a reshape and a slice', (a) => a.add(1).reshape([600, 200]).get('::-2', '5:').abs()],
  ['out', (a) => ((t) => t.multiply(2, { out: t }).add(1, { out: t }))(a.add(1))],
  ['a result that the chain goes on from', (a) => ((t) => [t, t.exp().add(1)])(a.multiply(2))],
  ['two chains from one temporary', (a, b) => ((t) => [t.add(1).abs(), t.less(b)])(a.multiply(b))],
  ['an unused op', (a) => [a.exp().T.copy(), a.add(1)].slice(1)],
])('one pass and no temporary: %s', (_name, body) => {
  expect(checked(body)).toEqual(ONE_PASS);
});

test('a small operand is computed once, not for each row', () => {
  expect(checked((a, b) => a.add(b.exp()))).toEqual({ passes: 2, temporaryBytes: 4 * COLUMNS });
});

describe('trailing reductions', () => {
  test('mean keeps only the sums', () => {
    expect(checked((a, b) => a.subtract(b).square().mean(1)).temporaryBytes).toBe(4 * ROWS);
  });

  test('a cheap step is computed again after the reduction, and a costly one is stored', () => {
    const scaled = (t: nd.NDArray): nd.NDArray => t.divide(t.square().sum(0));
    expect(checked((a, b) => scaled(a.subtract(b))).temporaryBytes).toBe(4 * COLUMNS);
    expect(checked((a) => scaled(a.tanh())).temporaryBytes).toBe(4 * (x.size + COLUMNS));
  });

  test('an index over every axis counts in C order, whatever the layout', () => {
    expect(checked((a) => a.get(':50', ':60').T.abs().argmax())).toEqual(ONE_PASS);
  });

  const LENGTH = 2 ** 18;
  const halves = (first: number, second: number, dtype: DType): nd.NDArray =>
    nd.full([LENGTH], first, { dtype }).set(`${LENGTH / 2}:`, second);

  test('a float16 sum is not rounded chunk by chunk', () => {
    const f = nd.compile((a) => a.negative().sum());
    const values = halves(8, -8, 'float16').set(0, 5);
    expect(f(values).item()).toBe(3);
    expect(costOf(f.explain(values))).toEqual(ONE_PASS);
  });

  test('a product overflows only if the result does', () => {
    expect(
      nd
        .compile((a) => a.abs().prod())(halves(2, 0.5, 'float32'))
        .item(),
    ).toBe(1);
  });

  test('nansum keeps the NaN that infinities of both signs make', () => {
    const values = nd.ones([LENGTH]).set(':2', [Infinity, -Infinity]);
    expect(
      nd
        .compile((a) => a.negative().nansum())(values)
        .item(),
    ).toBeNaN();
  });
});

describe('writes between a value and its use', () => {
  test.each<[string, Body]>([
    [
      'to an input of the chain',
      (a) => {
        const t = a.copy();
        const before = t.add(1);
        t.set(0, 7);
        return before.multiply(t);
      },
    ],
    ['to itself, shifted', (a) => ((t) => t.set('1:', t.get(':-1').add(1)))(a.copy())],
    [
      'to itself, transposed',
      (a) => ((t) => t.T.add(1).abs({ out: t }))(a.get(':', ':300').copy()),
    ],
  ])('%s', (_name, body) => {
    expect(checked(body).passes).toBeGreaterThan(0);
  });
});

test('unfused ops reuse temporaries', () => {
  const cost = checked((a) => [...new Array(20)].reduce((t) => t.roll(1), a));
  expect(cost).toEqual({ passes: 20, temporaryBytes: 2 * 4 * x.size });
});

test.each<[string, (a: nd.NDArray, steps: number[]) => nd.NDArray, number]>([
  ['one chain', (a, steps) => steps.reduce((t) => t.add(a), a), 10_001],
  [
    'one temporary that all read',
    (a, steps) => ((u) => steps.reduce((t) => t.add(u), u))(a.abs()),
    10_001,
  ],
  [
    'one array that all write',
    (a, steps) => steps.reduce((t) => t.set(0, t.get(0).add(1)), a.copy()),
    10_001,
  ],
  ['all live at once', (a, steps) => steps.map(() => a.roll(1)).reduce((t, u) => t.add(u)), 10_000],
])('a program of 10,000 ops or more: %s', (_name, body, expected) => {
  const steps = new Array(10_000).fill(0);
  expect(
    nd
      .compile((a) => body(a, steps))(nd.ones(2))
      .item(0),
  ).toBe(expected);
});
