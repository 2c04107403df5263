import * as nd from 'stridewise';
import { expectSameWhenRecorded, randomDense, replayFamily, toNd } from '../support';

replayFamily('nn_layers');

const { nn } = nd;
const images = (seed: number) => [toNd(randomDense('float32', [2, 8, 6, 10], seed))];
const channelsOf = (x: nd.NDArray) => x.get(0, ':', 0, 0).abs();

const LAYERS: Record<string, (x: nd.NDArray) => nd.NDArray> = {
  maxPool2d: (x) => nn.maxPool2d(x.relu(), 3, { stride: 2, padding: 1 }).add(1),
  avgPool2d: (x) => nn.avgPool2d(x.astype('float16'), 2, { layout: 'NHWC' }),
  adaptiveAvgPool2d: (x) => nn.adaptiveAvgPool2d(nn.adaptiveAvgPool2d(x, 4).relu(), 1),
  layerNorm: (x) => nn.layerNorm(x.add(x), { weight: x.get(0, 0), bias: x.get(1, 1) }),
  rmsNorm: (x) => nn.rmsNorm(x.T),
  groupNorm: (x) => nn.silu(nn.groupNorm(x, 4, { weight: channelsOf(x) })),
  batchNorm: (x) => nn.relu6(nn.batchNorm(x, channelsOf(x), channelsOf(x))),
  normalize: (x) => nn.normalize(x.add(1)),
  rope: (x) => nn.rope(nn.rope(x, x.get(0, 0, ':', 0)), nd.arange(6), { interleaved: true }),
  embedding: (x) => nn.embedding(x.argmax(2), x.get(0, 0)),
  pixelShuffle: (x) => nn.pixelShuffle(x.add(1), 2).multiply(2),
  crossEntropy: (x) => nn.crossEntropy(x, x.argmin(1), { labelSmoothing: 0.1, ignoreIndex: 2 }),
  binaryCrossEntropyWithLogits: (x) => nn.binaryCrossEntropyWithLogits(x, x.get(0).greater(0)),
  mseLoss: (x) => nn.mseLoss(x, x.flip()),
  huberLoss: (x) => nn.huberLoss(x, 0, { delta: 40 }),
};

test.each(Object.keys(LAYERS))('%s gives the same answer compiled and offloaded', (name) =>
  expectSameWhenRecorded(LAYERS[name], images),
);

test('batchNorm reads its input in one pass, with the activation after it', () => {
  const plan = nd.compile(LAYERS.batchNorm).explain(...images(0));
  const large = plan.split('\n').filter((line) => line.includes('[2, 8, 6, 10]'));
  expect(large).toEqual([expect.stringContaining('fused{multiply, add, relu6}')]);
});

test.each<[() => unknown, string]>([
  [
    () => nn.maxPool2d(nd.zeros([3, 4, 4]), [2, 5]),
    'maxPool2d: a window of [2, 5] is larger than an input of shape [3, 4, 4]',
  ],
  [
    () => nn.layerNorm(nd.zeros([2, 4]), { weight: nd.zeros(3) }),
    'weight has shape [3], but needs [4], the last axes of an input of shape [2, 4]',
  ],
  [() => nn.groupNorm(nd.zeros([1, 6]), 4), '6 channels of an input of shape [1, 6] into 4 groups'],
  [() => nn.embedding([7], nd.zeros([5, 2])), 'index 7 is out of range for axis 0 of size 5'],
  [() => nn.crossEntropy(nd.zeros([1, 5]), [-2]), 'index -2 is out of range for axis 1 of size 5'],
])('%s names what is at fault', (call, message) => {
  expect(call).toThrow(message);
});

test('a loss near zero keeps its digits', () => {
  const tiny = Math.exp(-50);
  const losses = [
    nn.crossEntropy([1000, 950], 0),
    nn.binaryCrossEntropyWithLogits(-50, 0),
    nn.binaryCrossEntropyWithLogits(50, 1),
  ];
  for (const loss of losses) expect(loss.item() / tiny).toBeCloseTo(1, 14);
});

test('a loss of float16 is summed in float32', () => {
  const x = nd.full([10_000], 300, { dtype: 'float16' });
  expect(nn.huberLoss(x, 0).item()).toBe(299.5);
});
