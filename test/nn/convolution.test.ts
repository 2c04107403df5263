// Every convolution kernel, on either side of the sizes at which it cuts its work. The values are small
// integers, so the right answer is exact whatever the order of the sums.

import * as nd from 'stridewise';
import {
  cycle,
  expectArray,
  expectCode,
  LAYOUTS,
  onEachTeam,
  place,
  randomInts,
  replayFamily,
  toDense,
} from '../support';

replayFamily('weighted_layers');

type Pair = [number, number];
type Options = { stride?: Pair; padding?: Pair; dilation?: Pair; groups?: number };
type Case = [image: number[], weight: number[], options?: Options];

function integers(shape: number[], seed: number, dtype: nd.DType = 'float32'): nd.NDArray {
  const size = shape.reduce((a, b) => a * b);
  return nd
    .asarray(randomInts(size, 7, seed), { shape })
    .subtract(3)
    .astype(dtype);
}

/** Adds up one shifted slice of the padded image for each tap, in float64. */
function reference(x: nd.NDArray, weight: nd.NDArray, options: Options = {}): nd.NDArray {
  const { stride = [1, 1], padding = [0, 0], dilation = [1, 1], groups = 1 } = options;
  const sides = padding.map((each): Pair => [each, each]);
  const padded = nd.pad(x.astype('float64'), [[0, 0], [0, 0], ...sides]);
  const [outputs, inputs, ...taps] = weight.shape;
  const sizes = taps.map((count, axis) => {
    const room = padded.shape[2 + axis] - (count - 1) * dilation[axis] - 1;
    return Math.floor(room / stride[axis]) + 1;
  });
  const sliceAt = (tap: number, axis: number) => {
    const start = tap * dilation[axis];
    return nd.slice(start, start + (sizes[axis] - 1) * stride[axis] + 1, stride[axis]);
  };
  const total = nd.zeros([x.shape[0], groups, outputs / groups, sizes[0] * sizes[1]]);
  for (let y = 0; y < taps[0]; y++) {
    for (let at = 0; at < taps[1]; at++) {
      nd.scope(() => {
        const pixels = padded.get(':, :', sliceAt(y, 0), sliceAt(at, 1));
        const tap = weight.get('...', y, at).astype('float64').reshape([groups, -1, inputs]);
        total.add(tap.matmul(pixels.reshape([x.shape[0], groups, inputs, -1])), { out: total });
      });
    }
  }
  return total.reshape([x.shape[0], outputs, ...sizes]);
}

const toLast = (x: nd.NDArray) => x.transpose([0, 2, 3, 1]);
const same: Options = { padding: [1, 1] };

const CASES: Record<string, Case[]> = {
  pointwise: [
    [
      [1, 16, 30, 40],
      [96, 16, 1, 1],
    ],
    [
      [5, 400, 7, 7],
      [70, 400, 1, 1],
    ],
    [[2, 20, 9, 11], [3, 20, 1, 1], { stride: [2, 2] }],
    [[9, 24, 1, 1], [40, 12, 1, 1], { groups: 2 }],
  ],
  depthwise: [
    [[2, 5, 9, 10], [5, 1, 3, 3], { ...same, groups: 5 }],
    [[1, 91, 14, 13], [91, 1, 3, 3], { ...same, groups: 91, stride: [2, 2] }],
    [[1, 32, 60, 70], [32, 1, 5, 5], { groups: 32, padding: [2, 7], dilation: [1, 2] }],
    [[1, 19, 6, 23], [19, 1, 2, 5], { groups: 19, padding: [1, 2] }],
    [
      [1, 21, 7, 41],
      [21, 1, 3, 3],
      { groups: 21, stride: [1, 2], dilation: [2, 2], padding: [2, 3] },
    ],
    [[2, 9, 33, 3], [9, 1, 3, 3], { ...same, groups: 9 }],
    [[3, 17, 2, 2], [17, 1, 1, 1], { groups: 17, padding: [2, 2] }],
  ],
  planes: [
    [[2, 3, 47, 50], [64, 3, 7, 7], { stride: [2, 2], padding: [3, 3] }],
    ...[1, 2, 3, 4, 5, 7].map((outputs): Case => [[1, 2, 9, 30], [outputs, 2, 3, 2], same]),
    [[1, 70, 20, 21], [3, 70, 3, 3], same],
    [[1, 1, 3, 9000], [2, 1, 2, 9], { padding: [1, 4] }],
    [
      [1, 4, 20, 31],
      [6, 2, 3, 4],
      { groups: 2, stride: [3, 4], dilation: [2, 2], padding: [4, 5] },
    ],
    [[1, 3, 32, 48], [9, 3, 16, 16], { stride: [16, 16] }],
  ],
  windows: [
    [[2, 50, 13, 12], [21, 50, 3, 3], { ...same, stride: [2, 2] }],
    [[1, 130, 5, 5], [140, 130, 3, 3], same],
    [[1, 5, 30, 31], [5, 5, 5, 4], { dilation: [2, 3], padding: [9, 1] }],
    [[2, 90, 6, 7], [10, 45, 3, 3], { groups: 2, padding: [0, 4] }],
    [[1, 2, 3, 3], [2, 2, 2, 2], { dilation: [900, 900], padding: [450, 450] }],
  ],
  winograd: [
    [[1, 16, 12, 12], [16, 16, 3, 3], same],
    [[5, 19, 7, 9], [75, 19, 3, 3], same],
    [
      [1, 33, 23, 30],
      [130, 33, 3, 3],
    ],
    [[2, 17, 3, 250], [17, 17, 3, 3], { padding: [2, 3] }],
  ],
};

describe.each(Object.entries(CASES))('%s', (kernel, cases) => {
  test('is the kernel that these cases take', () => {
    for (const [image, taps, options] of cases) {
      const convolve = nd.compile((x: nd.NDArray, weight: nd.NDArray) =>
        nd.nn.conv2d(x, weight, { ...options, layout: 'NHWC' }),
      );
      const plan = convolve.explain(toLast(integers(image, 1)), integers(taps, 2));
      expect(plan).toContain(`conv2d.${kernel}(`);
    }
  });

  test.each(['float32', 'float64', 'float16'] as const)(
    'is exact in %s, in any layout',
    (dtype) => {
      for (const [turn, [image, taps, options]] of cases.entries()) {
        nd.scope(() => {
          const [x, weight] = [integers(image, turn, dtype), integers(taps, turn + 50, dtype)];
          const bias = integers([taps[0]], 3, dtype);
          const sums = reference(x, weight, options).add(bias.reshape([-1, 1, 1]));
          const expected = sums.relu().astype(dtype);
          const all = { ...options, bias, activation: 'relu' } as const;
          for (const layout of ['C', cycle(LAYOUTS, turn + 1)] as const) {
            const placed = (each: nd.NDArray) => place(toDense(each), layout).array;
            const how = { context: `${image} by ${taps} as ${layout}`, anyZero: true };
            expectArray(nd.nn.conv2d(placed(x), placed(weight), all), toDense(expected), how);
            const last = nd.nn.conv2d(placed(toLast(x)), nd.nn.pack(weight), {
              ...all,
              layout: 'NHWC',
            });
            expectArray(last, toDense(toLast(expected)), how);
          }
        });
      }
    },
  );

  test('gives the same bits on any number of threads', () => {
    const [[count, ...image], taps, options] = cases[{ winograd: 2, planes: 0 }[kernel] ?? 1];
    const [x, weight] = [
      integers([count * 13, ...image], 1).divide(7),
      integers(taps, 2).divide(3),
    ];
    for (const layout of ['NCHW', 'NHWC'] as const) {
      const input = (layout === 'NCHW' ? x : toLast(x)).copy();
      const convolve = () => nd.nn.conv2d(input, weight, { ...options, layout });
      const [alone, ...others] = onEachTeam(convolve);
      for (const other of others) expect(nd.arrayEqual(other, alone)).toBe(true);
    }
  });

  test('carries an infinity or a NaN only to the windows that hold it', () => {
    const [image, taps, options] = cases[0];
    const weight = integers(taps, 2).abs().add(1);
    for (const value of [Infinity, NaN]) {
      const x = integers(image, 1).set(0, 1, 4, 5, value);
      const expected = toDense(toLast(reference(x, weight, options).astype('float32')));
      const actual = nd.nn.conv2d(toLast(x), weight, { ...options, layout: 'NHWC' });
      expectArray(actual, expected, { anyZero: true });
    }
  });
});

test("Winograd's transforms overflow no sum that is finite", () => {
  const x = nd.full([1, 16, 14, 14], 3e38, { dtype: 'float32' });
  const weight = nd.zeros([16, 16, 3, 3], { dtype: 'float32' }).set(':, 0, 1, 1', 1);
  expect(nd.arrayEqual(nd.nn.conv2d(x, weight, { padding: 1 }), x)).toBe(true);
});

test.each([
  [1, 1, 1],
  [4096, 1, 1],
  [8, 8, 1],
  [8, 8, 8],
])(
  'a long sum of %i channels to %i, in %i groups, keeps its digits',
  (channels, outputs, groups) => {
    const terms = 2 ** 18;
    const taps = (terms * groups) / channels;
    const x = nd.full([channels, taps + 2], 0.1, { dtype: 'float32' });
    const weight = nd.ones([outputs, channels / groups, taps], { dtype: 'float32' });
    for (const layout of ['NCHW', 'NHWC'] as const) {
      const sums = nd.nn.conv1d(layout === 'NCHW' ? x : x.T, weight, { groups, layout });
      nd.testing.assertAllclose(sums, terms / 10, { rtol: 2e-5 });
    }
  },
);

test('a transposed convolution is the adjoint of the convolution', () => {
  for (const [image, taps, options = {}] of Object.values(CASES).flatMap((all) =>
    all.slice(0, 3),
  )) {
    const [x, weight] = [integers(image, 1, 'float64'), integers(taps, 2, 'float64')];
    const forward = nd.nn.conv2d(x, weight, options);
    const y = integers([...forward.shape], 3, 'float64');
    const least = nd.nn.convTranspose2d(y, weight, options).shape;
    const outputPadding = [2, 3].map((axis) => image[axis] - least[axis]);
    const backward = nd.nn.convTranspose2d(y, weight, { ...options, outputPadding });
    expect(nd.vdot(backward, x).item()).toBe(nd.vdot(forward, y).item());
  }
});

test('an int8 weight is within its rounding of the float one', () => {
  const rng = nd.random.defaultRng(1);
  const x = rng.random([1, 20, 12, 12], { dtype: 'float32' });
  for (const taps of [
    [24, 20, 3, 3],
    [24, 20, 1, 1],
    [20, 1, 3, 3],
  ]) {
    const weight = rng
      .standardNormal(taps)
      .multiply(nd.arange(1, taps[0] + 1).reshape([-1, 1, 1, 1]));
    const packed = nd.nn.pack(weight, { dtype: 'int8' });
    const restored = nd.dequantize(packed.values, { scale: packed.scale as nd.NDArray, axis: 0 });
    const step = (packed.scale as nd.NDArray).reshape([-1, 1, 1, 1]);
    expect(restored.subtract(weight).abs().divide(step).max().toNumber()).toBeLessThan(0.5001);
    const options = { groups: 20 / taps[1], padding: [1, 1] as Pair };
    nd.testing.assertAllclose(nd.nn.conv2d(x, packed, options), reference(x, restored, options), {
      atol: 1e-3,
    });
  }
});

test('an error of geometry names both shapes', () => {
  const [x, weight] = [nd.zeros([1, 4, 5, 5]), nd.zeros([2, 4, 3, 3])];
  const faults = [
    [{ groups: 2 }, 'ERR_ND_SHAPE'],
    [{ dilation: 3 }, 'ERR_ND_SHAPE'],
    [{ stride: 0 }, 'ERR_ND_VALUE'],
    [{ padding: 2 ** 30 }, 'ERR_ND_TOO_LARGE'],
  ] as const;
  for (const [options, code] of faults) {
    const message = expectCode(() => nd.nn.conv2d(x, weight, options), code);
    expect(message).toMatch(/^nn\.conv2d: .*\[1, 4, 5, 5\].*\[2, 4, 3, 3\]/);
  }
});
