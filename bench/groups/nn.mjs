/** Single layers of neural networks. */

import * as nd from 'stridewise';

const { nn } = nd;
const F = 'torch.nn.functional';

/**
 * @param {string} name
 * @param {number[]} image As `[N, C, H, W]`.
 * @param {number[]} weight
 * @param {{ stride?: number, padding?: number, groups?: number }} options
 * @param {'NCHW' | 'NHWC'} [layout]
 * @returns {import('../harness/groups.mjs').Workload}
 */
function convolution(name, [count, channels, ...sides], weight, options, layout = 'NCHW') {
  const keywords = Object.entries(options).map(([key, value]) => `, ${key}=${value}`);
  /** @type {(x: string) => string} */
  const call = (x) => `${F}.conv2d(${x}, w, b${keywords.join('')})`;
  const isLast = layout === 'NHWC';
  return {
    name,
    inputs: {
      x: isLast ? [count, ...sides, channels] : [count, channels, ...sides],
      w: weight,
      b: [weight[0]],
    },
    ours: ({ x, w, b }) => nn.conv2d(x, w, { ...options, bias: b, layout }),
    pythonSetup: { torch: isLast ? 'w = w.contiguous(memory_format=torch.channels_last)' : '' },
    torch: isLast ? `${call('x.permute(0, 3, 1, 2)')}.permute(0, 2, 3, 1)` : call('x'),
    tolerance: 1e-5,
  };
}

/** @type {import('../harness/groups.mjs').Group} */
export default {
  title: 'Layers of neural networks',
  order: 11,
  goal: { mean: 1.4, worst: 0.9 },
  peers: ['torch'],
  workloads(pick) {
    const [count, side, channels] = pick([4, 56, 64], [3, 45, 88]);
    const image = [count, channels, side, side];
    const filters = [channels, channels, 3, 3];
    const wide = [count, pick(144, 200), side, side];
    const depthwise = { padding: 1, groups: wide[1] };
    const photos = [count, 3, 4 * side, 4 * side];
    const [tokens, width] = pick([512, 768], [403, 640]);
    const heads = [2, 12, tokens, pick(64, 48)];
    const large = pick(4096, 3500);
    return [
      convolution('conv2d 3×3', image, filters, { padding: 1 }),
      convolution('conv2d 3×3, channels last', image, filters, { padding: 1 }, 'NHWC'),
      convolution('conv2d 1×1', wide, [channels, wide[1], 1, 1], {}),
      convolution('depthwise 3×3', wide, [wide[1], 1, 3, 3], depthwise),
      convolution('depthwise, channels last', wide, [wide[1], 1, 3, 3], depthwise, 'NHWC'),
      convolution('conv2d 7×7 by 2', photos, [channels, 3, 7, 7], { stride: 2, padding: 3 }),
      {
        name: 'max pool 3×3 by 2',
        inputs: { x: [count, channels, 2 * side, 2 * side] },
        ours: ({ x }) => nn.maxPool2d(x, 3, { stride: 2, padding: 1 }),
        torch: `${F}.max_pool2d(x, 3, 2, 1)`,
      },
      {
        name: 'layer norm',
        inputs: { x: [8 * tokens, width], w: [width], b: [width] },
        ours: ({ x, w, b }) => nn.layerNorm(x, { weight: w, bias: b }),
        torch: `${F}.layer_norm(x, w.shape, w, b)`,
        tolerance: 1e-5,
      },
      {
        name: 'attention',
        inputs: { q: heads, k: heads, v: heads },
        ours: ({ q, k, v }) => nn.attention(q, k, v),
        torch: `${F}.scaled_dot_product_attention(q, k, v).contiguous()`,
        tolerance: 1e-5,
      },
      {
        name: 'linear with GELU',
        inputs: { x: [tokens, width], w: [4 * width, width], b: [4 * width] },
        ours: ({ x, w, b }) => nn.linear(x, w, { bias: b, activation: 'gelu' }),
        torch: `${F}.gelu(${F}.linear(x, w, b))`,
        tolerance: 1e-5,
      },
      {
        name: 'one row by bfloat16 weights',
        inputs: { x: [1, large], w: { shape: [large, large], dtype: 'float16' } },
        setup: ({ x, w }) => [x, w].map((each) => each.astype('bfloat16')),
        ours: (_, [x, w]) => nn.linear(x, w).astype('float32'),
        pythonSetup: { torch: 'rows, weight = x.bfloat16(), w.bfloat16()' },
        torch: `${F}.linear(rows, weight).float()`,
        tolerance: 1e-2,
      },
    ];
  },
};
