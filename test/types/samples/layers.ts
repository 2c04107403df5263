import * as nd from 'stridewise';
import { typeOf } from './exact.js';

type Halves = nd.NDArray<'float16'>;
declare const x: Halves;
declare const weight: nd.NDArray<'float32'>;
declare const bytes: nd.NDArray<'uint8'>;
const { nn } = nd;

typeOf(nn.relu6(nn.silu(nn.mish(nn.hardsigmoid(nn.hardswish(x)))))).is<Halves>();
typeOf(nn.leakyRelu(x, { negativeSlope: 0.2 })).is<Halves>();
typeOf(nn.elu(x, { alpha: 2, out: weight })).is<typeof weight>();

typeOf(nn.maxPool2d(x, 3, { stride: [2, 1], padding: 1, layout: 'NHWC' })).is<Halves>();
typeOf(nn.avgPool2d(bytes, 2, { countIncludePad: false })).is<nd.NDArray<'float64'>>();
typeOf(nn.adaptiveAvgPool2d(x, [7, 7])).is<Halves>();

typeOf(nn.layerNorm(x, { weight, bias: [1, 2] })).is<Halves>();
typeOf(nn.rmsNorm(x, { weight, epsilon: 1e-6 })).is<Halves>();
typeOf(nn.groupNorm(x, 32, { weight })).is<Halves>();
typeOf(nn.batchNorm(x, weight, weight)).is<Halves>();
typeOf(nn.normalize(x, { axis: -1 })).is<Halves>();

typeOf(nn.rope(x, bytes, { interleaved: true })).is<Halves>();
typeOf(nn.embedding(bytes, x)).is<Halves>();
typeOf(nn.pixelShuffle(bytes, 2)).is<typeof bytes>();

typeOf(nn.crossEntropy(x, bytes, { labelSmoothing: 0.1 })).is<Halves>();
typeOf(nn.binaryCrossEntropyWithLogits(x, weight)).is<Halves>();
typeOf(nn.mseLoss(x, weight, { reduction: 'none' })).is<Halves>();
typeOf(nn.huberLoss(x, 0, { delta: 2 })).is<Halves>();

// @ts-expect-error only an average counts the padding
nn.maxPool2d(x, 2, { countIncludePad: false });
// @ts-expect-error there are two layouts
nn.groupNorm(x, 2, { layout: 'CHW' });

typeOf(nn.linear(x, x, { bias: weight, activation: 'gelu' })).is<Halves>();
typeOf(nn.conv2d(x, weight, { padding: 'same', layout: 'NHWC' })).is<typeof weight>();
typeOf(nn.conv1d(bytes, bytes)).is<nd.NDArray<'float64'>>();
typeOf(nn.convTranspose2d(x, x, { stride: 2, outputPadding: [1, 0] })).is<Halves>();
typeOf(nn.attention(x, x, weight, { mask: bytes.greater(0), causal: true })).is<typeof weight>();

typeOf(nn.pack(x)).is<nd.PackedWeight<'float16'>>();
typeOf(nn.pack(bytes)).is<nd.PackedWeight<'float32'>>();
typeOf(nn.pack(x, { dtype: 'int8' })).is<nd.PackedWeight<'int8'>>();
typeOf(nn.linear(x, nn.pack(weight))).is<Halves>();
// @ts-expect-error
nn.linear(x, x, { activation: 'softmax' });
