import { fail, show } from '../core/errors.js';
import type { ArrayLike, Integers, NDArray } from '../core/ndarray.js';
import type { View } from '../core/view.js';
import { wrap } from '../memory/scope.js';
import { readOptions, toChoice } from '../ops/support/arguments.js';
import { CONVOLUTION } from '../primitives/nn/convolution.js';
import type { Geometry, Slide } from '../primitives/nn/convolution-kernels.js';
import { TRANSPOSED_CONVOLUTION } from '../primitives/nn/transposed-convolution.js';
import type { Layout } from '../primitives/support/layout.js';
import { withNewAxes, withoutAxes } from '../primitives/support/views.js';
import { op } from '../runtime/op.js';
import { toLayout, toSizes } from './geometry.js';
import { Layer, type LayerDType, type LayerOptions, type Weight } from './weight.js';

interface SlidingOptions {
  /** The step between windows: one number, or one for each axis. @default 1 */
  stride?: Integers;
  /** The step between a window's taps. @default 1 */
  dilation?: Integers;
  /** How many equal groups the channels form. Each output reads only its own group. @default 1 */
  groups?: number;
  /** Whether the channels come first or last, in the input and the result. @default 'NCHW' */
  layout?: Layout;
}

export interface ConvOptions extends LayerOptions, SlidingOptions {
  /**
   * The zeros on each side. `'valid'` is none. `'same'` keeps the input's size, with any odd zero at the
   * end, and needs a stride of 1.
   * @default 0
   */
  padding?: Integers | 'same' | 'valid';
}

export interface ConvTransposeOptions extends SlidingOptions {
  /** One number for each output channel, which is added to it. @default None */
  bias?: ArrayLike | undefined;
  /** What is cut from each side of the result. @default 0 */
  padding?: Integers;
  /** What is added to the result's end. It is less than the stride or the dilation. @default 0 */
  outputPadding?: Integers;
}

/** The kernels take no longer axis, nor a window that reaches further. */
const LARGEST = 2 ** 31 - 1;

const SLIDING_OPTIONS = ['bias', 'stride', 'padding', 'dilation', 'groups', 'layout'] as const;

/** For an axis of one element, which is how `conv1d` sees its rows. */
const STILL: Slide = { outputs: 1, stride: 1, padding: 0, dilation: 1 };

/** The operands of a convolution over `axes` axes, as a batch of images. */
class Operands {
  readonly layer: Layer;
  readonly layout: Layout;
  readonly groups: number;
  readonly channels: number;
  /** Along each axis that is convolved. */
  readonly sizes: readonly number[];
  readonly taps: readonly number[];
  readonly strides: readonly number[];
  readonly dilations: readonly number[];
  /** The axes that make the input and the result a batch of images. */
  readonly #added: number[] = [];

  constructor(
    layer: Layer,
    axes: 1 | 2,
    { stride = 1, dilation = 1, groups = 1, layout }: SlidingOptions,
  ) {
    const { x, weight, shapes } = layer;
    this.layer = layer;
    this.layout = toLayout(layout);
    if (weight.rank !== axes + 2 || (x.rank !== axes + 1 && x.rank !== axes + 2)) {
      const ranks = `an input of ${axes + 1} or ${axes + 2} axes and a weight of ${axes + 2}`;
      fail('ERR_ND_SHAPE', `expected ${ranks}, got ${shapes()}`);
    }
    const isFirst = this.layout === 'NCHW';
    if (x.rank === axes + 1) this.#added.push(0);
    if (axes === 1) this.#added.push(isFirst ? 2 : 1);
    const own = x.shape.slice(-1 - axes);
    this.channels = isFirst ? own[0] : own[axes];
    this.sizes = isFirst ? own.slice(1) : own.slice(0, axes);
    this.taps = weight.shape.slice(2);
    if (this.taps.includes(0) || this.sizes.includes(0)) {
      fail('ERR_ND_SHAPE', `an axis to convolve is empty, in ${shapes()}`);
    }
    [this.groups] = toSizes(groups, 'groups', 1, 1, shapes);
    this.strides = toSizes(stride, 'stride', axes, 1, shapes);
    this.dilations = toSizes(dilation, 'dilation', axes, 1, shapes);
    const taps = this.taps.reduce((product, count) => product * count);
    this.requireSmall([
      ...x.shape,
      ...weight.shape,
      taps,
      ...this.taps.map((_, axis) => this.reach(axis)),
    ]);
  }

  /** From a window's first tap to its last. */
  reach(axis: number): number {
    return (this.taps[axis] - 1) * this.dilations[axis];
  }

  requireSmall(sizes: readonly number[]): void {
    if (sizes.every((size) => size <= LARGEST)) return;
    fail('ERR_ND_TOO_LARGE', `an axis or a window reaches 2^31, for ${this.layer.shapes()}`);
  }

  failChannels(expected: number): never {
    const found = `${this.channels} in layout ${show(this.layout)}`;
    const groups = this.groups > 1 ? ` with ${this.groups} groups` : '';
    return fail(
      'ERR_ND_SHAPE',
      `expected ${expected} channels${groups}, got ${found}, for ${this.layer.shapes()}`,
    );
  }

  requireGroupsOf(count: number, what: string): void {
    if (count % this.groups === 0) return;
    const fault = `${count} ${what} do not form ${this.groups} equal groups`;
    fail('ERR_ND_SHAPE', `${fault}, for ${this.layer.shapes()}`);
  }

  /** `slides` has one for each axis that is convolved. */
  apply(
    primitive: typeof CONVOLUTION,
    slides: readonly Slide[],
    outputs: number,
    options: LayerOptions,
  ): View {
    const { x, weight } = this.layer;
    const [down, across] = slides.length === 1 ? [STILL, slides[0]] : slides;
    this.requireSmall([outputs, down.outputs, across.outputs]);
    const [attributes, lists] = this.layer.finish(outputs, options);
    const geometry: Geometry = { down, across, groups: this.groups, layout: this.layout };
    const factors = [
      withNewAxes(x, this.#added),
      withNewAxes(weight, slides.length === 1 ? [2] : []),
    ];
    const result = primitive([...factors, ...lists], { ...attributes, ...geometry });
    return withoutAxes(result, this.#added);
  }
}

/** The zeros before each axis, and on both sides together. */
function paddingOf(operands: Operands, padding: unknown): [before: number, both: number][] {
  const { sizes, strides, layer } = operands;
  if (typeof padding !== 'string') {
    return toSizes(padding, 'padding', sizes.length, 0, layer.shapes).map((each) => [
      each,
      2 * each,
    ]);
  }
  if (toChoice(padding, 'padding', ['same', 'valid'], 'valid') === 'valid')
    return sizes.map(() => [0, 0]);
  if (strides.some((stride) => stride > 1)) {
    fail(
      'ERR_ND_VALUE',
      `padding 'same' needs a stride of 1, got ${show(strides)}, for ${layer.shapes()}`,
    );
  }
  return sizes.map((_, axis) => [Math.floor(operands.reach(axis) / 2), operands.reach(axis)]);
}

function convolve(
  x: ArrayLike,
  weight: Weight,
  options: ConvOptions | undefined,
  axes: 1 | 2,
): View {
  const given = readOptions(options, [...SLIDING_OPTIONS, 'activation']);
  const operands = new Operands(new Layer(x, weight), axes, given);
  const { layer, sizes, strides, dilations, groups } = operands;
  const [outputs, inputsEach] = layer.weight.shape;
  if (operands.channels !== inputsEach * groups) operands.failChannels(inputsEach * groups);
  operands.requireGroupsOf(outputs, 'outputs');
  const slides = paddingOf(operands, given.padding ?? 0).map(([padding, both], axis): Slide => {
    const room = sizes[axis] + both - operands.reach(axis) - 1;
    if (room < 0) {
      const fault = `a window of ${operands.reach(axis) + 1} is larger than the padded size ${sizes[axis] + both}`;
      fail('ERR_ND_SHAPE', `${fault}, for ${layer.shapes()}`);
    }
    const stride = strides[axis];
    return { outputs: Math.floor(room / stride) + 1, stride, padding, dilation: dilations[axis] };
  });
  return operands.apply(CONVOLUTION, slides, outputs, given);
}

/**
 * Slides a weight of `[outputs, channels / groups, taps]` along `[N, C, L]` or `[C, L]`, without
 * flipping it. In the layout `'NHWC'`, the input is `[N, L, C]` or `[L, C]`.
 * @example nd.nn.conv1d([[1, 2, 4, 7]], [[[-1, 1]]]) // => [[1, 2, 3]]
 */
export const conv1d = op(
  'nn.conv1d',
  <X extends ArrayLike, W extends Weight>(
    x: X,
    weight: W,
    options?: ConvOptions,
  ): NDArray<LayerDType<X, W>> => wrap(convolve(x, weight, options, 1)),
);

/**
 * Slides a weight of `[outputs, channels / groups, height, width]` over a batch of images, or over one,
 * without flipping it. The weight has that shape in either layout.
 * @example const image = nd.arange(9).reshape([1, 3, 3]);
 * nd.nn.conv2d(image, nd.ones([1, 1, 2, 2])) // => [[[8, 12], [20, 24]]]
 * nd.nn.conv2d(image, nd.ones([1, 1, 3, 3]), { padding: 1, stride: 2, bias: [-10], activation: 'relu' }) // => [[[0, 2], [10, 14]]]
 */
export const conv2d = op(
  'nn.conv2d',
  <X extends ArrayLike, W extends Weight>(
    x: X,
    weight: W,
    options?: ConvOptions,
  ): NDArray<LayerDType<X, W>> => wrap(convolve(x, weight, options, 2)),
);

/**
 * The transpose of `conv2d`: each input pixel adds a multiple of the kernel to the result. The weight is
 * `[channels, outputs / groups, height, width]`.
 * @example nd.nn.convTranspose2d([[[1, 2]]], nd.ones([1, 1, 1, 3]), { stride: 2 }) // => [[[1, 1, 3, 2, 2]]]
 */
export const convTranspose2d = op(
  'nn.convTranspose2d',
  <X extends ArrayLike, W extends ArrayLike>(
    x: X,
    weight: W,
    options?: ConvTransposeOptions,
  ): NDArray<LayerDType<X, W>> => {
    const given = readOptions(options, [...SLIDING_OPTIONS, 'outputPadding']);
    const layer = new Layer(x, weight);
    if (layer.isPacked) fail('ERR_ND_ARGUMENT', 'it does not take a packed weight');
    const operands = new Operands(layer, 2, given);
    const { sizes, strides, dilations, groups } = operands;
    const [inputs, outputsEach] = layer.weight.shape;
    if (operands.channels !== inputs) operands.failChannels(inputs);
    operands.requireGroupsOf(inputs, 'channels');
    const paddings = toSizes(given.padding ?? 0, 'padding', 2, 0, layer.shapes);
    const extras = toSizes(given.outputPadding ?? 0, 'outputPadding', 2, 0, layer.shapes);
    const slides = paddings.map((padding, axis): Slide => {
      const [stride, dilation, extra] = [strides[axis], dilations[axis], extras[axis]];
      if (extra >= Math.max(stride, dilation)) {
        const fault = `outputPadding must be less than the stride or the dilation, got ${extra}`;
        fail('ERR_ND_VALUE', `${fault}, for ${layer.shapes()}`);
      }
      const outputs = (sizes[axis] - 1) * stride + operands.reach(axis) + 1 + extra - 2 * padding;
      if (outputs < 1) {
        fail('ERR_ND_SHAPE', `a padding of ${padding} leaves no result, for ${layer.shapes()}`);
      }
      return { outputs, stride, padding, dilation };
    });
    return wrap(operands.apply(TRANSPOSED_CONVOLUTION, slides, groups * outputsEach, given));
  },
);
