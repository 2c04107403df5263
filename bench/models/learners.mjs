/** Models to train, as functions of their parameters. learners.py has the same in PyTorch. */

import * as nd from 'stridewise';

const { nn } = nd;

/** @typedef {import('./weights.mjs').Weights} Weights */
/** @typedef {{ weight: nd.NDArray, bias: nd.NDArray }} Affine */
/** @typedef {Record<string, Affine>} Params */
/** @typedef {(params: any, x: nd.NDArray, y: nd.NDArray) => nd.NDArray} Loss */
/** @typedef {{ params: Params, loss: Loss, optimizer: ReturnType<typeof nd.optim.sgd<any>> }} Learner */
/** @typedef {(from: Weights, shape: readonly number[]) => Learner} Build */

const CLASSES = 10;
const HEAD_WIDTH = 32;

/** @type {(from: Weights, outputs: number, ...inputs: number[]) => Affine} */
const layer = (from, outputs, ...inputs) => ({
  weight: from.weight(outputs, ...inputs),
  bias: from.list(outputs),
});

/** @type {(x: nd.NDArray, parameters: Affine) => nd.NDArray} */
const dense = (x, { weight, bias }) => nn.linear(x, weight, { bias });

/** @type {Build} */
export function logisticRegression(from, [, features = 0]) {
  const params = { out: layer(from, CLASSES, features) };
  /** @type {Loss} */
  const loss = ({ out }, x, y) => nn.crossEntropy(dense(x, out), y);
  return { params, loss, optimizer: nd.optim.sgd(params, { lr: 0.01 }) };
}

/** @type {Build} */
export function mlp(from, [, features = 0]) {
  const params = {
    first: layer(from, 256, features),
    second: layer(from, 128, 256),
    out: layer(from, CLASSES, 128),
  };
  /** @type {Loss} */
  const loss = ({ first, second, out }, x, y) =>
    nn.crossEntropy(dense(dense(dense(x, first).relu(), second).relu(), out), y);
  return { params, loss, optimizer: nd.optim.adam(params, { lr: 1e-4 }) };
}

/** @type {Build} */
export function cnn(from, [, channels = 0, height = 0, width = 0]) {
  const features = 64 * (height >> 2) * (width >> 2);
  const params = {
    first: layer(from, 32, channels, 3, 3),
    second: layer(from, 64, 32, 3, 3),
    out: layer(from, CLASSES, features),
  };
  /** @type {(x: nd.NDArray, parameters: Affine) => nd.NDArray} */
  const stage = (x, { weight, bias }) =>
    nn.maxPool2d(nn.conv2d(x, weight, { bias, padding: 1 }).relu(), 2);
  /** @type {Loss} */
  const loss = ({ first, second, out }, x, y) =>
    nn.crossEntropy(dense(stage(stage(x, first), second).reshape([-1, features]), out), y);
  return { params, loss, optimizer: nd.optim.sgd(params, { lr: 1e-3, momentum: 0.9 }) };
}

/** @type {Build} */
export function encoderLayer(from, [batch = 0, tokens = 0, width = 0]) {
  const norm = () => ({ weight: from.list(width, 1), bias: from.list(width) });
  const params = {
    query: layer(from, width, width),
    key: layer(from, width, width),
    value: layer(from, width, width),
    output: layer(from, width, width),
    firstNorm: norm(),
    up: layer(from, 4 * width, width),
    down: layer(from, width, 4 * width),
    secondNorm: norm(),
  };
  /** @type {Loss} */
  const loss = (p, x, y) => {
    const heads = (/** @type {Affine} */ projection) =>
      dense(x, projection).reshape([batch, tokens, -1, HEAD_WIDTH]).swapaxes(1, 2);
    const mixed = nn.attention(heads(p.query), heads(p.key), heads(p.value));
    const joined = mixed.swapaxes(1, 2).reshape(x.shape);
    const attended = nn.layerNorm(dense(joined, p.output).add(x), p.firstNorm);
    const fed = dense(nn.gelu(dense(attended, p.up)), p.down);
    return nn.mseLoss(nn.layerNorm(fed.add(attended), p.secondNorm), y);
  };
  return { params, loss, optimizer: nd.optim.adamw(params, { lr: 1e-4 }) };
}

/**
 * A compiled step that gives the loss before its update. It has been taken twice, so that the next
 * loss shows whether the gradients and the updates were right.
 * @type {(learner: Learner, x: nd.NDArray, y: nd.NDArray) => (x: nd.NDArray, y: nd.NDArray) => nd.NDArray}
 */
export function startTraining({ params, loss, optimizer }, x, y) {
  const step = nd.compile((/** @type {nd.NDArray} */ inputs, /** @type {nd.NDArray} */ targets) => {
    const { value, grad } = nd.valueAndGrad(loss)(params, inputs, targets);
    optimizer.step(grad);
    return value;
  });
  step(x, y);
  step(x, y);
  return step;
}
