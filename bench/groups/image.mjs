/** Resizing, blurring and warping images, and suppressing boxes. */

import * as nd from 'stridewise';

/** @typedef {import('../harness/groups.mjs').Workload} Workload */
/** @typedef {{ shape: number[], dtype: 'uint8' | 'float32' }} Pixels */

const { image } = nd;
const INTERPOLATE = 'torch.nn.functional.interpolate';
const OPENCV_METHODS = { bilinear: 'cv2.INTER_LINEAR', bicubic: 'cv2.INTER_CUBIC' };

/**
 * The peers round their weights for uint8, and find positions in float32.
 *
 * @type {(x: Pixels) => number}
 */
const toleranceFor = ({ dtype }) => (dtype === 'uint8' ? 2 / 255 : 1e-3);

/**
 * @param {string} name
 * @param {Pixels} x As `[H, W, C]`.
 * @param {number[]} size
 * @param {{ method?: 'bilinear' | 'bicubic', antialias?: boolean }} [options]
 * @returns {Workload}
 */
function resize(name, x, [height, width], { method = 'bilinear', antialias = false } = {}) {
  const keywords = `mode='${method}', antialias=${antialias ? 'True' : 'False'}`;
  // PyTorch saturates uint8 between the axes, so values that overshoot would not agree.
  const range = method === 'bicubic' && x.dtype === 'uint8' ? [64, 192] : undefined;
  return {
    name,
    inputs: { x: { ...x, range: /** @type {[number, number] | undefined} */ (range) } },
    ours: ({ x }) => image.resize(x, [height, width], { method, antialias }),
    pythonSetup: { torch: 'batch = x[None].permute(0, 3, 1, 2)' },
    torch: `${INTERPOLATE}(batch, (${height}, ${width}), ${keywords})[0].permute(1, 2, 0).contiguous()`,
    opencv: antialias
      ? null
      : `cv2.resize(x, (${width}, ${height}), interpolation=${OPENCV_METHODS[method]})`,
    tolerance: toleranceFor(x),
  };
}

/**
 * PyTorch is left out, since it blurs by a convolution with the whole square, which is far slower.
 * For uint8, OpenCV keeps 8 bits of each weight.
 *
 * @type {(name: string, x: Pixels, sigma: number) => Workload}
 */
function blur(name, x, sigma) {
  const side = 2 * Math.round(3 * sigma) + 1;
  return {
    name,
    inputs: { x },
    ours: ({ x }) => image.gaussianBlur(x, sigma, { truncate: 3, mode: 'mirror' }),
    opencv: `cv2.GaussianBlur(x, (${side}, ${side}), ${sigma})`,
    torch: null,
    tolerance: x.dtype === 'uint8' ? 0.02 : 1e-5,
  };
}

/**
 * A turn about the centre. OpenCV rounds positions to 1/32 of a pixel.
 *
 * @type {(name: string, x: Pixels, radians: number) => Workload}
 */
function warp(name, x, radians) {
  const [height, width] = x.shape;
  const [cos, sin] = [Math.cos(radians), Math.sin(radians)];
  const matrix = [
    [cos, sin, ((1 - cos) * width - sin * height) / 2],
    [-sin, cos, (sin * width + (1 - cos) * height) / 2],
  ];
  return {
    name,
    inputs: { x },
    ours: ({ x }) => image.warpAffine(x, matrix, [height, width]),
    pythonSetup: { opencv: `matrix = np.array(${JSON.stringify(matrix)})` },
    opencv: `cv2.warpAffine(x, matrix, (${width}, ${height}))`,
    torch: null,
    tolerance: 0.07,
  };
}

/** @type {(count: number) => Workload} */
const suppression = (count) => ({
  name: 'nms',
  inputs: {
    corners: { shape: [count, 2], range: [0, 500] },
    sides: { shape: [count, 2], range: [40, 160] },
    scores: { shape: [count], range: [0.01, 1] },
  },
  setup: ({ corners, sides }) => nd.concat([corners, corners.add(sides)], { axis: 1 }),
  ours: ({ scores }, boxes) => image.nms(boxes, scores, { iouThreshold: 0.5 }),
  pythonSetup: {
    torch: 'import torchvision; boxes = torch.cat([corners, corners + sides], 1)',
    opencv: 'boxes = np.hstack([corners, sides]).astype(float)',
  },
  torch: 'torchvision.ops.nms(boxes, scores, 0.5)',
  opencv: 'cv2.dnn.NMSBoxes(boxes, scores, 0, 0.5).astype(np.int64)',
});

/** @type {import('../harness/groups.mjs').Group} */
export default {
  title: 'Images',
  order: 13,
  goal: { mean: 1.3, worst: 0.8 },
  peers: ['opencv', 'torch'],
  workloads(pick) {
    const large = pick([1080, 1920], [1213, 1607]);
    const medium = pick([720, 1280], [811, 1009]);
    const small = pick([480, 640], [375, 501]);
    const thumbnail = pick([224, 224], [299, 257]);
    /** @type {(size: number[]) => Pixels} */
    const bytes = (size) => ({ shape: [...size, 3], dtype: 'uint8' });
    /** @type {(size: number[]) => Pixels} */
    const floats = (size) => ({ shape: [...size, 3], dtype: 'float32' });
    const [planes, side] = pick([21, 520], [19, 417]);
    const angle = pick(0.3, -1.1);
    return [
      resize('uint8 down', bytes(large), medium),
      resize('uint8 far down', bytes(large), thumbnail),
      resize('uint8 up', bytes(small), large),
      resize('uint8 up, bicubic', bytes(small), large, { method: 'bicubic' }),
      resize('float down', floats(large), medium),
      resize('float up', floats(small), large),
      {
        name: 'float planes up',
        inputs: { x: [1, planes, 65, 65] },
        ours: ({ x }) => image.resize(x, [side, side], { layout: 'NCHW' }),
        torch: `${INTERPOLATE}(x, (${side}, ${side}), mode='bilinear')`,
        pythonSetup: {
          opencv: [
            'def resize_planes(x, side):',
            '    out = np.empty((*x.shape[:2], side, side), x.dtype)',
            '    for plane, to in zip(x[0], out[0]): cv2.resize(plane, (side, side), to)',
            '    return out',
          ].join('\n'),
        },
        opencv: `resize_planes(x, ${side})`,
        tolerance: 1e-3,
      },
      resize('uint8 antialiased', bytes(large), thumbnail, { antialias: true }),
      resize('float antialiased, bicubic', floats(large), thumbnail, {
        method: 'bicubic',
        antialias: true,
      }),
      blur('uint8 Gaussian blur', bytes(large), pick(2, 1.4)),
      blur('float Gaussian blur', floats(medium), pick(2, 3.1)),
      warp('uint8 warp', bytes(medium), angle),
      warp('float warp', floats(medium), angle),
      suppression(pick(4000, 2777)),
    ];
  },
};
