// Each kernel on operands that are small enough to seed the fuzzer, against the same call in float64.

import * as nd from 'stridewise';

const { nn } = nd;
const layout = 'NHWC';

type Layer = (x: nd.NDArray, weight: nd.NDArray) => nd.NDArray;

const energy = (layer: Layer) => (x: nd.NDArray, weight: nd.NDArray) =>
  layer(x, weight).square().sum();
const depthwise: Layer = (x, w) => nn.conv2d(x, w, { groups: 9, padding: 1, layout });
const ofPooled = nd.grad(energy((x) => nn.maxPool2d(x, 2)));

test.each<[string, number[], number[], Layer]>([
  ['matmul.panels', [3, 5], [17, 5], (x, w) => nn.linear(x, w)],
  ['conv2d.pointwisePanels', [1, 2, 3, 5], [17, 5, 1, 1], (x, w) => nn.conv2d(x, w, { layout })],
  [
    'conv2d.windowsPanels',
    [1, 3, 4, 5],
    [17, 5, 2, 2],
    (x, w) => nn.conv2d(x, w, { padding: 1, layout }),
  ],
  [
    'conv2d.winograd',
    [1, 8, 16, 16],
    [16, 16, 3, 3],
    (x, w) => nn.conv2d(x, w, { padding: 1, layout }),
  ],
  ['conv2d.depthwise', [1, 2, 11, 9], [9, 1, 3, 3], depthwise],
  [
    'conv2d.depthwiseGradient',
    [1, 2, 5, 9],
    [9, 1, 3, 3],
    nd.grad(energy(depthwise), { argnums: 1 }),
  ],
  ['maxPoolPick', [1, 2, 4, 5], [], nd.grad(energy(ofPooled))],
  ['imageResizeGradient', [3, 4, 2], [], nd.grad(energy((x) => nd.image.resize(x, [5, 3])))],
])('%s', (kernel, shape, weightShape, layer) => {
  const rng = nd.random.defaultRng(1);
  const [x, weight] = [shape, weightShape].map((each) => rng.random(each, { dtype: 'float32' }));
  const compiled = nd.compile((input: nd.NDArray) => layer(input, weight));
  expect(compiled.explain(x)).toMatch(new RegExp(`${kernel}[(,]`));
  const expected = layer(x.astype('float64'), weight.astype('float64'));
  nd.testing.assertAllclose(compiled(x), expected, { rtol: 1e-5 });
});
