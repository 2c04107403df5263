// The backward kernels at the sizes where their loops change, against the derivatives of the same
// layers written with everyday ops in float64.

import * as nd from 'stridewise';
import { onEachTeam } from '../support';

type Fn = (...xs: nd.NDArray[]) => nd.NDArray;
type Layout = 'NCHW' | 'NHWC';
type Sliding = { stride?: number; padding?: number; dilation?: number; groups?: number };

const { nn } = nd;
const LAYOUTS: Layout[] = ['NCHW', 'NHWC'];
const rng = nd.random.defaultRng(1);

/** Small whole numbers, whose sums are exact in any order, and which often tie. */
const whole = (shape: readonly number[], dtype: nd.DType = 'float32') =>
  rng.integers(-2, 3, shape).astype(dtype);
const normal = (shape: readonly number[], dtype: nd.DType = 'float32') =>
  rng.standardNormal(shape).astype(dtype);

/** `tolerance` is relative to the largest element of a gradient, or to 1. */
function expectGradients(fn: Fn, reference: Fn, inputs: nd.NDArray[], tolerance = 0): void {
  nd.scope(() => {
    const exact = nd.vjp(reference, ...inputs.map((x) => x.astype('float64')));
    const g = whole(exact.value.shape, 'float64');
    const expected = exact.pullback(g);
    const { value, pullback } = nd.vjp(fn, ...inputs);
    pullback(g.astype(value.dtype)).forEach((actual, at) => {
      const atol = tolerance * expected[at].abs().max({ initial: 1 }).toNumber();
      const rounded = expected[at].astype(inputs[at].dtype);
      nd.testing.assertAllclose(actual, rounded, { atol, rtol: 0, strict: true });
    });
  });
}

/** A layer of images in that layout, as one of images with their channels first. */
const inLayout = (layout: Layout, fn: Fn): Fn =>
  layout === 'NCHW' ? fn : (x, ...rest) => fn(x.moveaxis(1, 3).copy(), ...rest).moveaxis(3, 1);

/** What each tap sees of `[N, C, H, W]`, along a last axis. */
function windowsOf(x: nd.NDArray, size: number, sliding: Sliding, fill = 0): nd.NDArray {
  const { stride = 1, padding = 0, dilation = 1 } = sliding;
  const widths = [0, 0, padding, padding].map((width) => [width, width]);
  const padded = nd.pad(x, widths, { constantValues: fill });
  const seen = (tap: number, axis: number) =>
    nd.slice(tap * dilation, padded.shape[axis] - (size - 1 - tap) * dilation, stride);
  const taps = Array.from({ length: size * size }, (_, tap) =>
    padded.get(':', ':', seen(Math.floor(tap / size), 2), seen(tap % size, 3)),
  );
  return nd.stack(taps, -1);
}

function convolved(x: nd.NDArray, weight: nd.NDArray, sliding: Sliding): nd.NDArray {
  const { groups = 1 } = sliding;
  const [outputs, inputs, size] = weight.shape;
  const windows = windowsOf(x, size, sliding);
  const [count, , height, width] = windows.shape;
  const left = windows.reshape([count, groups, inputs, height * width, size * size]);
  const right = weight.reshape([groups, outputs / groups, inputs, size * size]);
  return nd.einsum('ngcpt,goct->ngop', left, right).reshape([count, outputs, height, width]);
}

describe.each(LAYOUTS)('in %s', (layout) => {
  const convolution = (sliding: Sliding) =>
    inLayout(layout, (x, w) => nn.conv2d(x, w, { ...sliding, layout }));

  test.each<[number[], number[], Sliding]>([
    [[3, 1, 28, 29], [9, 1, 3, 3], { padding: 1 }],
    [[2, 3, 17, 20], [70, 3, 7, 7], { stride: 2, padding: 3 }],
    [[5, 17, 19, 18], [33, 17, 3, 3], { padding: 1 }],
    [[2, 70, 9, 7], [5, 70, 2, 2], { dilation: 3, padding: 4 }],
    [[3, 12, 31, 33], [6, 4, 3, 3], { groups: 3, stride: 3, dilation: 2, padding: 2 }],
    [[7, 65, 15, 15], [19, 65, 1, 1], {}],
    [[2, 9, 8, 8], [7, 9, 1, 1], { stride: 2, padding: 1 }],
    [[2, 3, 35, 33], [20, 3, 8, 8], { stride: 8 }],
    [[2, 6, 21, 22], [8, 3, 8, 8], { stride: 4, padding: 3, groups: 2 }],
    [[2, 2, 30, 25], [3, 2, 5, 5], { stride: 5, dilation: 2, padding: 1 }],
    [[2, 6, 9, 9], [12, 1, 3, 3], { groups: 6 }],
    [[3, 31, 24, 23], [31, 1, 3, 3], { groups: 31, padding: 1 }],
    [[1, 5, 5, 1100], [5, 1, 3, 3], { groups: 5, stride: 2, dilation: 2, padding: 5 }],
    [[0, 4, 5, 5], [3, 4, 3, 3], {}],
  ])('a convolution of %j by %j with %j', (image, weight, sliding) => {
    const reference: Fn = (x, w) => convolved(x, w, sliding);
    for (const dtype of ['float32', 'float64', 'float16'] as const) {
      expectGradients(convolution(sliding), reference, [whole(image, dtype), whole(weight, dtype)]);
    }
    const strided = [image, weight].map((shape) => whole(shape.toReversed()).T.flip());
    expectGradients(convolution(sliding), reference, strided);
  });

  test.each([1, 8])('a weight in %d groups keeps its digits over a million pixels', (groups) => {
    const x = nd.full([4, 8, 512, 512], 0.1, { dtype: 'float32' });
    const loss = (w: nd.NDArray) => convolution({ groups })(x, w).sum();
    const gradient = nd.grad(loss)(normal([8, 8 / groups, 1, 1]));
    nd.testing.assertAllclose(gradient, nd.fullLike(gradient, 0.1 * 2 ** 20), { rtol: 5e-6 });
  });

  test.each([
    [2, 2, 0],
    [3, 2, 1],
    [3, 1, 1],
    [2, 3, 0],
  ])('pooling windows of %d by %d, padded by %d', (size, stride, padding) => {
    const pooling = (pool: typeof nn.maxPool2d) =>
      inLayout(layout, (x) => pool(x, size, { stride, padding, layout }));
    const firstMaximum: Fn = (x) => {
      const windows = windowsOf(x, size, { stride, padding }, -Infinity);
      const places = windows.argmax(-1).expandDims(-1);
      return nd.takeAlongAxis(windows, places, { axis: -1 }).squeeze(-1);
    };
    const mean: Fn = (x) => windowsOf(x, size, { stride, padding }).mean(-1);
    for (const [count, channels] of [
      [1, 1],
      [1, 3],
      [2, 8],
      [1, 17],
      [3, 31],
      [0, 2],
    ]) {
      for (const dtype of ['float32', 'float64'] as const) {
        const x = whole([count, channels, 7, 10], dtype);
        expectGradients(pooling(nn.maxPool2d), firstMaximum, [x]);
        expectGradients(pooling(nn.avgPool2d), mean, [x], 4e-7);
      }
    }
  });

  test.each<[string, Fn, number[][]]>([
    [
      'a convolution',
      convolution({ padding: 1 }),
      [
        [8, 16, 24, 24],
        [24, 16, 3, 3],
      ],
    ],
    [
      'a depthwise convolution',
      convolution({ groups: 32 }),
      [
        [8, 32, 40, 40],
        [32, 1, 3, 3],
      ],
    ],
    [
      'max pooling',
      inLayout(layout, (x) => nn.maxPool2d(x, 3, { stride: 2, layout })),
      [[8, 32, 40, 40]],
    ],
    ['groupNorm', inLayout(layout, (x) => nn.groupNorm(x, 4, { layout })), [[8, 32, 40, 40]]],
  ])('%s has the same gradient on any number of threads', (_, fn, shapes) => {
    expectSameOnEachTeam(fn, shapes);
  });
});

function expectSameOnEachTeam(fn: Fn, shapes: number[][]): void {
  const { value, pullback } = nd.vjp(fn, ...shapes.map((shape) => normal(shape)));
  const [alone, ...others] = onEachTeam(() => pullback(value));
  for (const gradients of others) {
    for (const [at, x] of gradients.entries()) nd.testing.assertArrayEqual(x, alone[at]);
  }
}

test('a NaN takes the gradient of its window', () => {
  const x = nd.array([[[1, NaN, -Infinity, -Infinity]]]);
  const gradient = nd.grad((y: nd.NDArray) => nn.maxPool2d(y, [1, 2]).sum())(x);
  expect(gradient.toArray()).toEqual([[[0, 1, 1, 0]]]);
});

describe('the norms', () => {
  const LANES = { axis: -1, keepdims: true } as const;
  const scaled: Fn = (x, w) => x.divide(x.square().mean(LANES).add(1e-5).sqrt()).multiply(w);
  const centred: Fn = (x, w) => scaled(x.subtract(x.mean(LANES)), w);
  const layerNorm: Fn = (x, weight) => nn.layerNorm(x, { weight });

  test.each([3, 4, 7, 8, 9, 16, 17, 33, 1024, 1025, 40_000])('of lanes of %d', (length) => {
    const inputs = [normal([3, length]), normal([length])];
    expectGradients(layerNorm, centred, inputs, 1e-5);
    expectGradients((x, weight) => nn.rmsNorm(x, { weight, epsilon: 1e-5 }), scaled, inputs, 1e-5);
  });

  test('of lanes far from 0, and of lanes whose squares overflow', () => {
    expectGradients(layerNorm, centred, [normal([3, 50]).add(1e5), normal([50])], 1e-5);
    const huge =
      (norm: Fn): Fn =>
      (x, w) =>
        norm(x.multiply(2 ** 80), w);
    expectGradients(huge(layerNorm), huge(centred), [normal([3, 50]), normal([50])], 1e-5);
  });

  test('of a half type', () => {
    const inputs = [normal([5, 40], 'bfloat16'), normal([40], 'bfloat16')];
    expectGradients(layerNorm, centred, inputs, 2 ** -7);
  });
});

describe('attention', () => {
  const attended: Fn = (q, k, v, mask) =>
    q.matmul(k.mT).multiply(0.3).add(mask).softmax().matmul(v);

  describe.each([false, true])('with causal %s', (causal) => {
    test.each([
      [1, 1, 1, 1],
      [5, 17, 3, 9],
      [144, 16, 32, 32],
      [145, 300, 17, 5],
      [300, 33, 8, 70],
      [3, 2100, 4, 4],
    ])('of %d queries, %d keys, depth %d and width %d', (queries, keys, depth, width) => {
      const isSeen = nd.arange(keys).lessEqual(nd.arange(queries).expandDims(1));
      const reference: Fn = (q, k, v, mask) =>
        attended(q, k, v, causal ? nd.where(isSeen, mask, -Infinity) : mask);
      const fn: Fn = (q, k, v, mask) => nn.attention(q, k, v, { mask, causal, scale: 0.3 });
      for (const [dtype, tolerance] of [
        ['float32', 1e-5],
        ['float64', 1e-13],
        ['float16', 2e-3],
      ] as const) {
        const [q, k] = [normal([2, queries, depth], dtype), normal([depth, keys], dtype).T];
        const rest = [normal([2, keys, width], dtype), normal([queries, keys], dtype)];
        expectGradients(fn, reference, [q, k, ...rest], tolerance);
      }
    });
  });

  test.each(['bool', 'float32'] as const)('a query that a %s mask leaves no key', (dtype) => {
    const isSeen = nd.array([[true], [false], [true]]);
    const mask = dtype === 'bool' ? isSeen : nd.where(isSeen, 0, -Infinity).astype(dtype);
    const reference: Fn = (q, k, v) => attended(q, k, v, nd.zeros([])).multiply(isSeen);
    const inputs = [normal([3, 4]), normal([5, 4]), normal([5, 2])];
    expectGradients(
      (q, k, v) => nn.attention(q, k, v, { mask, scale: 0.3 }),
      reference,
      inputs,
      1e-5,
    );
  });

  test.each([1, 6])('%d heads have the same gradient on any number of threads', (heads) => {
    const shapes = [300, 400, 400].map((length) => [heads, length, 32]);
    expectSameOnEachTeam((q, k, v) => nn.attention(q, k, v, { causal: true }), shapes);
  });
});

test('a compiled function sees the updates that it has made to a captured weight', () => {
  const [x, start] = [normal([8, 40]), normal([32, 40])];
  const gradient = nd.grad((w: nd.NDArray, rows: nd.NDArray) => nn.linear(rows, w).sin().sum());
  const twoSteps = (w: nd.NDArray) => (rows: nd.NDArray) => {
    for (let step = 0; step < 2; step++) w.subtract(gradient(w, rows).multiply(0.01), { out: w });
  };
  const [eager, captured] = [start.copy(), start.copy()];
  for (const run of [twoSteps(eager), nd.compile(twoSteps(captured))]) {
    run(x);
    run(x);
  }
  nd.testing.assertAllclose(captured, eager, { atol: 1e-4 });
});
