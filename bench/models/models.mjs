/** Whole networks, written layer for layer as in PyTorch. Each takes its weights in PyTorch's order. */

import * as nd from 'stridewise';

const { nn } = nd;

/** @typedef {(x: nd.NDArray) => nd.NDArray} Layer */
/** @typedef {import('./weights.mjs').Weights} Weights */

/** @type {(...layers: Layer[]) => Layer} */
const sequence =
  (...layers) =>
  (input) =>
    layers.reduce((x, layer) => layer(x), input);

/** @type {(from: Weights, inputs: number, outputs: number) => Layer} */
function linear(from, inputs, outputs) {
  const [weight, bias] = [from.weight(outputs, inputs), from.list(outputs)];
  return (x) => nn.linear(x, weight, { bias });
}

/** @type {(from: Weights, inputs: number, outputs: number, side: number, stride?: number, groups?: number) => Layer} */
function normedConvolution(from, inputs, outputs, side, stride = 1, groups = 1) {
  const filters = from.weight(outputs, inputs / groups, side, side);
  const [weight, bias, mean, variance] = [1, 0, 0, 1].map((centre) => from.list(outputs, centre));
  const geometry = { stride, groups, padding: side >> 1 };
  return (x) => nn.batchNorm(nn.conv2d(x, filters, geometry), mean, variance, { weight, bias });
}

/** @type {(from: Weights, channels: number) => Layer} */
function classifier(from, channels) {
  const flatten = (/** @type {nd.NDArray} */ x) => x.reshape([-1, channels]);
  return sequence((x) => nn.adaptiveAvgPool2d(x, 1), flatten, linear(from, channels, 1000));
}

/** @type {(from: Weights) => Layer} */
export function resNet18(from) {
  /** @type {Layer[]} */
  const layers = [normedConvolution(from, 3, 64, 7, 2), nn.relu];
  layers.push((x) => nn.maxPool2d(x, 3, { stride: 2, padding: 1 }));
  let inputs = 64;
  for (const outputs of [64, 64, 128, 128, 256, 256, 512, 512]) {
    const stride = outputs / inputs;
    const body = sequence(
      normedConvolution(from, inputs, outputs, 3, stride),
      nn.relu,
      normedConvolution(from, outputs, outputs, 3),
    );
    const skip = stride === 1 ? sequence() : normedConvolution(from, inputs, outputs, 1, stride);
    layers.push((x) => nn.relu(body(x).add(skip(x))));
    inputs = outputs;
  }
  return sequence(...layers, classifier(from, inputs));
}

/** For each stage: how much its blocks widen, its outputs, its blocks, and the first one's stride. */
const MOBILE_STAGES = [
  [1, 16, 1, 1],
  [6, 24, 2, 2],
  [6, 32, 3, 2],
  [6, 64, 4, 2],
  [6, 96, 3, 1],
  [6, 160, 3, 2],
  [6, 320, 1, 1],
];

/** @type {(from: Weights) => Layer} */
export function mobileNetV2(from) {
  /** @type {Layer[]} */
  const layers = [normedConvolution(from, 3, 32, 3, 2), nn.relu6];
  let inputs = 32;
  for (const [factor, outputs, blocks, stride] of MOBILE_STAGES) {
    for (let block = 0; block < blocks; block++) {
      const wide = factor * inputs;
      const body = sequence(
        ...(factor === 1 ? [] : [normedConvolution(from, inputs, wide, 1), nn.relu6]),
        normedConvolution(from, wide, wide, 3, block === 0 ? stride : 1, wide),
        nn.relu6,
        normedConvolution(from, wide, outputs, 1),
      );
      layers.push(block === 0 ? body : (x) => body(x).add(x));
      inputs = outputs;
    }
  }
  layers.push(normedConvolution(from, inputs, 1280, 1), nn.relu6);
  return sequence(...layers, classifier(from, 1280));
}

export const ENCODER = { layers: 6, width: 384, heads: 12 };

/** @type {(from: Weights) => Layer} */
function layerNorm(from) {
  const [weight, bias] = [from.list(ENCODER.width, 1), from.list(ENCODER.width)];
  return (x) => nn.layerNorm(x, { weight, bias });
}

/** @type {(from: Weights) => Layer} */
function encoderLayer(from) {
  const { width, heads } = ENCODER;
  const [query, key, value, output] = [0, 1, 2, 3].map(() => linear(from, width, width));
  const firstNorm = layerNorm(from);
  const feedForward = sequence(
    linear(from, width, 4 * width),
    nn.gelu,
    linear(from, 4 * width, width),
  );
  const secondNorm = layerNorm(from);
  return (x) => {
    const [q, k, v] = [query, key, value].map((project) =>
      project(x)
        .reshape([x.shape[0], -1, heads, width / heads])
        .swapaxes(1, 2),
    );
    const attended = firstNorm(
      output(nn.attention(q, k, v).swapaxes(1, 2).reshape(x.shape)).add(x),
    );
    return secondNorm(feedForward(attended).add(attended));
  };
}

/** @type {(from: Weights) => Layer} BERT's layers, on tokens that are embedded already. */
export const encoder = (from) =>
  sequence(...Array.from({ length: ENCODER.layers }, () => encoderLayer(from)));
