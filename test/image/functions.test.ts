import * as nd from 'stridewise';
import { doubles, expectSame, expectSameWhenRecorded, onEachTeam, replayFamily } from '../support';
import { random } from './plain';

replayFamily('image');

const { image } = nd;
const TURN = [
  [0.9, 0.3, -2],
  [-0.3, 0.9, 4],
];

function boxesIn(x: nd.NDArray): nd.NDArray {
  const corners = x.ravel().get(':1000').reshape([-1, 2]).astype('float32');
  return nd.concat([corners, corners.add(90)], { axis: 1 });
}

/** Each takes a batch of `[N, H, W, 3]`. */
const THREADED: Record<string, (x: nd.NDArray) => nd.NDArray> = {
  'resize down': (x) => image.resize(x, [101, 77], { method: 'bicubic', antialias: true }),
  'resize up': (x) => image.resize(x, [300, 290]),
  'resize of planes': (x) => image.resize(x, [170, 40], { layout: 'NCHW', dtype: 'float32' }),
  'resize to the nearest': (x) => image.resize(x, [333, 211], { method: 'nearest' }),
  warpAffine: (x) => image.warpAffine(x, TURN, [150, 170], { fill: [1, 2, 3] }),
  'warpAffine to the nearest': (x) => image.warpAffine(x, TURN, [150, 170], { method: 'nearest' }),
  gaussianBlur: (x) => image.gaussianBlur(x, 1.5),
  filter: (x) => image.filter(x, TURN, { mode: 'wrap' }),
  sobel: (x) => image.sobel(x, 1, { dtype: 'float32' }),
  median: (x) => image.median(x, 4),
  erode: (x) => image.erode(x, [7, 3], { mode: 'constant' }),
  dilate: (x) => image.dilate(x, 5),
  label: (x) => image.label(x.reshape([-1, x.shape[2]]).greater(100)).labels,
  rgbToGray: (x) => image.rgbToGray(x),
  colormap: (x) => image.colormap(x),
  boxIou: (x) => image.boxIou(boxesIn(x), boxesIn(x)),
};

const RECORDED: Record<string, (x: nd.NDArray) => unknown> = {
  ...THREADED,
  'a chain': (x) =>
    image.gaussianBlur(image.resize(x.flip({ axis: 2 }), [9, 9]).divide(255), 1).add(1),
  'a computed matrix and fill': (x) =>
    image.warpAffine(x, x.get(0, 0, ':2').divide(99), [7, 8], { fill: x.get(0, 1, 1) }),
  'a computed kernel': (x) => image.filter(x, x.get(0, 0, ':3').divide(999)),
  'label, with its count': (x) => image.label(x.get(0, '...', ':1').greater(100)),
  nms(x) {
    const boxes = boxesIn(x);
    const options = { classes: boxes.get(':', 0).greater(99), scoreThreshold: 20, maxCount: 90 };
    return image.nms(boxes, boxes.get(':', 1), options);
  },
};

describe.each(['uint8', 'float32'] as const)('in %s', (dtype) => {
  test.each(Object.keys(RECORDED))('%s gives the same answer compiled and offloaded', (name) =>
    expectSameWhenRecorded(RECORDED[name], (seed) => [random(dtype, [2, 6, 10, 3], seed)]),
  );

  test.each(Object.keys(THREADED))('no thread count changes %s', (name) => {
    const x = random(dtype, [3, 131, 157, 3]);
    const [alone, ...shared] = onEachTeam(() => THREADED[name](x));
    for (const result of shared) expectSame(result, doubles(alone), 'on a team');
  });
});

test('colormap finds its range anywhere in a long list', () => {
  for (const at of [0, 511, 512, 1024]) {
    const values = nd.ones([1025]);
    values.set(at, 2);
    const expected = nd.where(values.equal(2), 255, 0).expandDims(1).repeat(3, { axis: 1 });
    expectSame(image.colormap(values, { name: 'gray' }), doubles(expected), `at ${at}`);
  }
});

const photo = () => nd.zeros([4, 5, 3]);

test.each<[() => unknown, string]>([
  [
    () => image.resize(photo(), [0, 2]),
    'image.resize: size must be at least [1, 1], got [0, 2], for images of shape [4, 5, 3]',
  ],
  [() => image.resize(nd.zeros([0, 5]), [2, 2]), 'no pixels to make size [2, 2] from'],
  [() => image.warpAffine(photo(), nd.eye(3), [2, 2]), 'must have shape [2, 3], got [3, 3]'],
  [() => image.warpAffine(photo(), TURN, [2, 2], { fill: [1, 2] }), 'got shape [2], for images'],
  [() => image.gaussianBlur(photo(), -1), 'sigma must be finite and not negative, got -1'],
  [() => image.sobel(photo(), 2), 'axis must be 0, the height, or 1, the width, got 2'],
  [() => image.median(photo(), [3, 0]), 'size must be at least 1, got [3, 0]'],
  [() => image.rgbToGray(nd.zeros([3, 4, 5])), "got shape [3, 4, 5] in layout 'NHWC'"],
  [() => image.nms(nd.zeros([2, 4]), [1]), 'scores has shape [1], for boxes of shape [2, 4]'],
])('%s names what is at fault', (call, message) => {
  expect(call).toThrow(message);
});
