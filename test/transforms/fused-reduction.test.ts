// A reduction that computes its own input gives the eager bits. The shapes lie either side of the
// sizes at which the driver changes its plan.

import * as nd from 'stridewise';
import {
  call,
  cycle,
  DTYPES,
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
import { costOf } from './support';

type Body = (...inputs: nd.NDArray[]) => nd.NDArray;

const OPS = `sum nansum prod nanprod min max nanmin nanmax any all countNonzero argmin argmax
  nanargmax var nanstd`.split(/\s+/);

const random = (dtype: DType, shape: Shape, seed = 1): nd.NDArray =>
  toNd(randomDense(dtype, shape, seed));

/** Outside `compile`, stores the chain, which would otherwise be deferred and fused there too. */
function stored(chain: nd.NDArray): nd.NDArray {
  nd.evaluate(chain);
  return chain;
}

function expectFused(body: Body, inputs: nd.NDArray[], context: string): void {
  const f = nd.compile(body);
  nd.scope(() => expectArray(f(...inputs), toDense(body(...inputs)), { context }));
  expect({ context, ...costOf(f.explain(...inputs)) }).toEqual({
    context,
    passes: 1,
    temporaryBytes: 0,
  });
}

function everyChoiceOfAxes({ length }: Shape): number[][] {
  const axes = [...new Array(length).keys()];
  return Array.from({ length: 2 ** length }, (_, bits) => axes.filter((at) => (bits >> at) & 1));
}

/** Numbers near 1, so that a long product stays finite and shows how it was rounded. */
const nearOne: Body = (x, y) => stored(x.subtract(y).divide(1e4).add(1));

const SHAPES: Shape[] = [
  ...[1, 64, 65, 4096, 4097, 16_384, 16_385, 100_003].map((length) => [length]),
  ...[3, 7, 8, 15, 16, 31, 32, 257].map((columns) => [2731, columns]),
  ...[2, 127, 128, 129].map((rows) => [rows, 2049]),
  [8, 8],
  [5, 13],
  [3, 40_001],
  [300, 700],
  [150, 149, 3],
  [700, 5, 17],
  [3, 130, 515],
  [41, 1, 1003],
  [13, 11, 7, 53],
  [9, 2, 3, 31, 2, 19],
];

test.each(SHAPES.map((shape) => [shape]))('shape %j, over every choice of axes', (shape) => {
  for (const [index, axis] of everyChoiceOfAxes(shape).entries()) {
    const dtype = cycle<DType>(['float64', 'float32', 'float32'], index + shape[0]);
    const x = random(dtype, shape);
    // An operand that is broadcast keeps the chain's axes from merging as the reduction's do.
    for (const kept of [shape, shape.map((size, at) => ((at + shape.length) % 2 ? size : 1))]) {
      const y = random(dtype, kept, 2);
      for (const op of ['sum', 'var', 'prod']) {
        const body: Body = (a, b) => call(op, nearOne(a, b), { axis });
        expectFused(body, [x, y], `${op} of ${dtype} over [${axis}], with [${kept}]`);
      }
    }
  }
});

// These terms are computed as they are added, where the layout allows.
describe.each<[string, Body]>([
  ['products', (a, b) => a.multiply(b)],
  ['squares', (a) => a.square()],
  ['squares of differences', (a, b) => a.subtract(b).square()],
  ['squared differences', (a, b) => a.squaredDifference(b)],
  ['differences times an input', (a, b) => a.subtract(b).multiply(b)],
])('a sum of %s', (_name, terms) => {
  const sumOver =
    (axis: number[]): Body =>
    (a, b) =>
      stored(terms(a, b)).sum({ axis });

  test.each(['float32', 'float64'] as const)('in %s', (dtype) => {
    for (const shape of [[33], [20_011], [70, 47], [3, 16_500], [5, 301, 19], [3, 2, 5, 4100]]) {
      for (const [index, repeated] of everyChoiceOfAxes(shape).entries()) {
        const sizes = shape.map((size, at) => (repeated.includes(at) ? 1 : size));
        const pair = [random(dtype, shape), nd.broadcastTo(random(dtype, sizes, 2), shape)];
        for (const axis of everyChoiceOfAxes(shape)) {
          const context = `[${shape}] and [${sizes}] over [${axis}]`;
          expectFused(sumOver(axis), index % 2 ? pair.toReversed() : pair, context);
        }
      }
    }
  });

  test('with gaps, reversed, or of mixed dtypes', () => {
    const [x, wide] = [random('float32', [90, 200]), random('float64', [200], 2)];
    const others = [x.get('::-1'), x.get(':', '::-1'), wide, random('int16', [200], 2)];
    for (const [index, other] of others.entries()) {
      expectFused(sumOver([1]), [x.get(':', '3:'), other.get('...', '3:')], `${index}`);
    }
    expectFused(
      (a, b) => stored(terms(a, b)).sum(1, { dtype: 'float64' }),
      [x, others[0]],
      'wider',
    );
  });
});

test.each(OPS)('%s of every dtype', (op) => {
  for (const dtype of DTYPES) {
    const inputs = [random('bool', [173]), random(dtype, [131, 173]), random(dtype, [131, 1], 2)];
    for (const axis of [0, 1, null]) {
      const body: Body = (mask, a, b) => call(op, stored(nd.where(mask, a, b)), { axis });
      expectFused(body, inputs, `${dtype} over ${axis}`);
    }
  }
});

test.each(LAYOUTS)('inputs in the layout %s', (layout) => {
  const shape = [37, 29, 61];
  const inputs = [1, 2].map((seed) => place(randomDense('float64', shape, seed), layout).array);
  for (const axis of everyChoiceOfAxes(shape)) {
    expectFused((a, b) => stored(a.multiply(b)).sum({ axis }), inputs, `over [${axis}]`);
  }
});

describe('a view of the chain', () => {
  const x = random('float64', [211, 190]);

  test.each<[string, Body]>([
    ['transposed', (a) => stored(a.sin()).T.sum()],
    ['transposed, along an axis', (a) => stored(a.sin()).T.var(1)],
    ['reshaped', (a) => stored(a.sin()).reshape([-1, 5]).sum(0)],
    ['without its first rows', (a) => stored(a.sin()).get('3:').sum()],
    ['with gaps, for an index', (a) => stored(a.rint()).get('::-2', '1:').T.argmax()],
  ])('fuses when it is %s', (name, body) => expectFused(body, [x], name));

  test('is stored when its gaps decide how a sum rounds', () => {
    const body: Body = (a) => stored(a.sin()).get('::-2', '1:').sum();
    expectArray(nd.compile(body)(x), toDense(body(x)));
  });
});

test('a product takes more care over the same patches as the eager one', () => {
  const x = random('float64', [128, 2048]).divide(1e4).add(1);
  x.set(':', 5, 1e300).set('::2', 5, 1e-300).set(':2', 5, 5e-324);
  expectFused((a) => stored(a.abs()).prod(0), [x], 'prod');
});

test.each<[string, Shape, number | null]>([
  ['all', [700, 900], null],
  ['long rows', [3, 200_001], 1],
  ['short rows', [200_001, 3], 1],
  ['columns', [700, 900], 0],
  ['narrow columns', [200_001, 3], 0],
  ['a middle axis', [3000, 13, 17], 1],
])('threads do not change a sum of %s', (_name, shape, axis) => {
  const inputs = [random('float64', shape), random('float64', shape.slice(-1), 2)];
  const body: Body = (a, b) => nearOne(a, b).sum({ axis });
  const f = nd.compile(body);
  const eager = toDense(body(...inputs));
  for (const result of onEachTeam(() => f(...inputs))) expectArray(result, eager);
});
