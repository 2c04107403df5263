// What `compile` does with products: it runs the next chain in their epilogue, and lays out a captured
// weight once.

import * as nd from 'stridewise';
import { expectArray, expectSameWhenRecorded, toDense } from '../support';

type Body = (...inputs: nd.NDArray[]) => nd.NDArray | nd.NDArray[];

function normal(shape: number[], seed: number, dtype: nd.DType = 'float32'): nd.NDArray {
  const x = nd.random.defaultRng(seed).standardNormal(shape).astype(dtype);
  nd.evaluate(x);
  return x;
}

const inputsOf = (shapes: number[][], dtype?: nd.DType) => (seed: number) =>
  shapes.map((shape, at) => normal(shape, 10 * seed + at, dtype));

const passesOf = (body: Body, inputs: nd.NDArray[]) =>
  nd
    .compile(body)
    .explain(...inputs)
    .split('\n')
    .slice(0, -1);

const MATRICES = [
  [2, 150, 40],
  [40, 30],
  [2, 150, 30],
];
const IMAGES = [
  [2, 20, 12, 12],
  [24, 20, 3, 3],
  [2, 24, 12, 12],
];
const perChannel = (r: nd.NDArray) => r.get(0, ':, :1, :1');

describe.each(['float32', 'float16', 'float64'] as const)('in %s', (dtype) => {
  test.each<[string, number[][], Body]>([
    ['matmul', MATRICES, (x, w, r) => x.matmul(w).add(r).tanh()],
    [
      'a small matmul',
      [
        [3, 4],
        [4, 2],
      ],
      (x, w) => x.matmul(w).exp(),
    ],
    [
      'a product with one row',
      [
        [1, 300],
        [300, 70],
      ],
      (x, w) => x.matmul(w).greater(0),
    ],
    [
      'a product by BLAS',
      [
        [90, 80],
        [80, 70],
      ],
      (x, w) => x.matmul(w).astype('int8'),
    ],
    ['a transposed result', MATRICES, (x, w) => x.get(0).matmul(w).T.multiply(2)],
    ['a result used twice', MATRICES, (x, w, _, y = x.matmul(w)) => y.multiply(y.sigmoid())],
    [
      'linear',
      MATRICES,
      (x, w, r) => nd.nn.linear(x, w.T, { bias: r.get(0, 0), activation: 'elu' }).add(r),
    ],
    [
      'conv2d',
      IMAGES,
      (x, w, r) => nd.nn.conv2d(x, w, { padding: 1 }).multiply(perChannel(r)).add(r).relu(),
    ],
    [
      'a change of layout',
      IMAGES,
      (x, w) => nd.nn.conv2d(x, w, { stride: 2 }).transpose([0, 2, 3, 1]).abs(),
    ],
    ['a 1×1 conv2d', IMAGES, (x, w, r) => nd.nn.conv2d(x, w.get('..., :1, :1')).subtract(r)],
    [
      'a depthwise conv2d',
      IMAGES,
      (_, w, r) => nd.nn.conv2d(r, w.get(':, :1'), { groups: 24, padding: 1 }).add(r),
    ],
  ])('the chain after %s joins it, with the same bits', async (_, shapes, body) => {
    const last = passesOf(body, inputsOf(shapes, dtype)(0)).at(-1);
    expect(last).toMatch(/= fused\{(matmul|conv2d\.\w+), /);
    await expectSameWhenRecorded(body, inputsOf(shapes, dtype));
  });
});

test('the chain after quantized.matmul joins it', async () => {
  const body: Body = (x, w) =>
    nd.quantized.matmul({ values: x, scale: 0.5 }, { values: w, scale: 3, zeroPoint: 2 }).relu();
  const inputs = inputsOf(MATRICES.slice(0, 2), 'int8');
  expect(passesOf(body, inputs(0)).at(-1)).toMatch(/fused\{quantized\.matmul, relu\}/);
  await expectSameWhenRecorded(body, inputs);
});

test.each<[string, number[][], Body]>([
  ['is returned too', MATRICES, (x, w, _, y = x.matmul(w)) => [y, y.exp()]],
  ['has another reader', MATRICES, (x, w, _, y = x.matmul(w)) => y.subtract(y.max())],
  ['is read in part', MATRICES, (x, w) => x.matmul(w).get(':, 1:').exp()],
  ['is broadcast', MATRICES, (x, w, r) => x.get(0).matmul(w).add(r)],
  ['is read in two orders', MATRICES, (_, w, __, y = w.T.matmul(w.copy())) => y.subtract(y.T)],
  [
    'meets an operand that varies by row alone',
    IMAGES,
    (x, w, r) => nd.nn.conv2d(x, w, { padding: 1 }).add(r.get(0, 0, ':, :1')),
  ],
  [
    'has a factor that is written before the chain',
    MATRICES,
    (x, w, r, own = x.sort(), y = own.matmul(w)) => [own.set(0, 0, r.get(0, 0, 0)), y.exp()],
  ],
])('a product that %s is stored', async (_, shapes, body) => {
  expect(passesOf(body, inputsOf(shapes)(0)).join('\n')).not.toMatch(/fused\{(matmul|conv2d)/);
  await expectSameWhenRecorded(body, inputsOf(shapes));
});

test('random programs of products, chains and writes give the bits of plain code', async () => {
  type Step = (a: nd.NDArray, b: nd.NDArray) => nd.NDArray;
  const weight = normal([24, 24], 1).divide(5);
  const image = (a: nd.NDArray) => a.reshape([4, 6, 24]);
  const steps: Step[] = [
    (a, b) => a.matmul(b),
    (a) => nd.nn.linear(a, weight),
    (a, b) => nd.nn.linear(a, b, { bias: b.get(0), activation: 'tanh' }),
    (a) =>
      nd.nn.conv2d(image(a), weight.reshape([24, 24, 1, 1]), { layout: 'NHWC' }).reshape(a.shape),
    (a, b) => nd.nn.conv2d(image(a), b.get(':4, :4', null, null)).reshape(a.shape),
    (a, b) => a.add(b),
    (a, b) => a.multiply(b.get(1)).sin(),
    (a) => a.T,
    (a) => a.get('::-1'),
    (a) => a.subtract(a.mean({ axis: 1, keepdims: true })),
    (a, b) => a.copy().set(2, b.get(3)),
    (a, b) => a.tanh({ out: b.copy() }),
  ];
  for (let seed = 0; seed < 150; seed++) {
    const picks = nd.random
      .defaultRng(seed)
      .integers(0, 1e6, [8, 3])
      .astype('int32')
      .toArray({ ndim: 2 });
    const body: Body = (...inputs) => {
      const values = [...inputs];
      const recent = (pick: number) =>
        values[values.length - 1 - (pick % 2) * (pick % values.length)];
      for (const [step, a, b] of picks)
        values.push(steps[step % steps.length](recent(a), recent(b)));
      return [recent(0), recent(picks[0][1])];
    };
    await expectSameWhenRecorded(
      body,
      inputsOf([
        [24, 24],
        [24, 24],
      ]),
    );
  }
});

test('a product sees an argument as it was before a later write', () => {
  const step = (x: nd.NDArray, w: nd.NDArray, alias: nd.NDArray) => {
    const y = x.matmul(w);
    alias.fill(0);
    return y.exp();
  };
  const run = (fn: typeof step, [x, w] = inputsOf(MATRICES)(0)) => toDense(fn(x, w, w.get(':')));
  expect(run(nd.compile(step))).toEqual(run(step));
});

type Layer = (x: nd.NDArray, weight: nd.NDArray) => nd.NDArray;
const layout = 'NHWC';

describe.each<[string, Layer, string, RegExp]>([
  [
    'Winograd',
    (x, w) => nd.nn.conv2d(x, w, { padding: 1, layout }),
    'conv2d.winograd',
    /winogradFilters/,
  ],
  [
    'windows',
    (x, w) => nd.nn.conv2d(x, w, { stride: 2, layout }),
    'conv2d.windowsPanels',
    /= copy/,
  ],
  [
    'groups',
    (x, w) => nd.nn.conv2d(x, w.get(':, :10'), { groups: 2, layout }),
    'conv2d.windows',
    /= copy/,
  ],
  [
    '1×1',
    (x, w) => nd.nn.conv2d(x, w.get('..., 1:2, 1:2'), { layout }),
    'conv2d.pointwisePanels',
    /pointwise\(/,
  ],
  ['linear', (x, w) => nd.nn.linear(x, w.get('..., 1, 1')), 'matmul.panels', /matmul\(/],
])('a captured weight for %s', (_, apply, kernel, withArgument) => {
  const x = normal([2, 12, 12, 20], 1);
  const setUp = () => {
    const weight = normal([24, 20, 3, 3], 2);
    const layer = (input: nd.NDArray) => apply(input, weight);
    return { weight, layer, compiled: nd.compile(layer) };
  };

  test('is laid out outside the program, unlike an argument', () => {
    const { weight, layer } = setUp();
    expect(passesOf(layer, [x])).toEqual([expect.stringContaining(`= ${kernel}(`)]);
    expect(passesOf(apply, [x, weight])[0]).toMatch(withArgument);
  });

  test('is up to date inside another compiled function or a job', async () => {
    const { weight, layer, compiled } = setUp();
    const outer = nd.compile((input: nd.NDArray) => compiled(input));
    for (let round = 0; round < 2; round++) {
      const expected = toDense(layer(x));
      expectArray(outer(x), expected);
      const pending = nd.offload(() => compiled(x));
      weight.get(round).fill(3);
      expectArray(compiled(x), toDense(layer(x)));
      expectArray(await pending, expected);
    }
  });

  const halve = nd.compile((w: nd.NDArray) => void w.multiply(0.5, { out: w }));
  const setAt = nd.compile((w: nd.NDArray, at: nd.NDArray) => void w.set(at, 3));
  test.each<[string, (weight: nd.NDArray) => unknown]>([
    ['an element', (w) => w.set(0, 0, 1, 1, 9)],
    ['a view', (w) => w.get(3).fill(2)],
    ['a deferred result of itself', (w) => w.set('...', w.multiply(2).add(w))],
    ['an index array', (w) => w.set([1, 5], 4)],
    ['a compiled function', (w) => halve(w)],
    ['computed indices', (w) => setAt(w, nd.array([2], { dtype: 'int32' }))],
    ['its data', (w) => (w.data as Float32Array).fill(Math.random(), 0, 50)],
  ])('is laid out again after a write through %s', async (_, write) => {
    const { weight, layer, compiled } = setUp();
    for (let round = 0; round < 3; round++) {
      const expected = toDense(layer(x));
      const pending = compiled.async(x);
      expectArray(compiled(x), expected);
      write(weight);
      expectArray(compiled(x), toDense(layer(x)));
      expectArray(await pending, expected);
    }
  });

  test('is laid out inside a program that updates it', () => {
    const { weight, layer } = setUp();
    const step = (input: nd.NDArray) => [layer(input), weight.negative({ out: weight })];
    expect(passesOf(step, [x]).length).toBeGreaterThan(2);
    const expected = toDense(layer(x).negative());
    const compiled = nd.compile(step);
    compiled(x);
    expectArray(compiled(x)[0], expected, { anyZero: true });
  });

  test('follows the writes that the function itself makes', () => {
    const run = (wrap: (fn: Body) => Body) => {
      const { weight, layer } = setUp();
      const step = wrap((input, alias) => {
        const before = layer(input);
        alias.multiply(2, { out: alias });
        return before.add(layer(input));
      });
      return [0, 1, 2].map(() => toDense(step(x, weight.get(':')) as nd.NDArray));
    };
    expect(run((fn) => nd.compile(fn))).toEqual(run((fn) => fn));
  });
});

test.each([
  [2, 17, 1],
  [7, 24, 384],
  [5, 33, 385],
  [130, 65, 1000],
  [600, 530, 70],
])(
  'panels give the bits of plain code for %d rows, %d outputs and %d inputs',
  (rows, outputs, inputs) => {
    const [weight, bias] = [normal([outputs, inputs], 1), normal([outputs], 2)];
    for (const w of [weight, weight.T.copy().T, weight.get('::-1, ::-1')]) {
      const layer = (x: nd.NDArray) => nd.nn.linear(x, w, { bias, activation: 'relu6' });
      for (const x of [normal([rows, inputs], 3), normal([inputs, rows], 4, 'float16').T]) {
        expect(passesOf(layer, [x])[0]).toContain('matmul.panels');
        expectArray(nd.compile(layer)(x), toDense(layer(x)));
      }
    }
  },
);

test('all the signatures of a function share one packed weight', () => {
  const weight = normal([1024, 1024], 1);
  const layer = nd.compile((x: nd.NDArray) => nd.nn.linear(x, weight));
  const before = process.memoryUsage().arrayBuffers;
  // More than it keeps, so some are released while others still use the panels.
  for (let rows = 2; rows < 40; rows++) {
    nd.scope(() => {
      const x = normal([rows, 1024], rows);
      expect(nd.arrayEqual(layer(x), nd.nn.linear(x, weight))).toBe(true);
    });
  }
  expect(process.memoryUsage().arrayBuffers - before).toBeLessThan(8 * weight.nbytes);
});
